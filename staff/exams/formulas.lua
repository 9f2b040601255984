-- Pandoc filter. These pieces of LaTeX would reach Typst with gaps in the wrong places.

local function grown(brackets)
  local open, inside, close = brackets:match("^(.)(.*)\\[bB]igg?(.)$")
  return open and "\\left" .. open .. inside .. "\\right" .. close
end

function Math(formula)
  local text = formula.text:gsub("\\[bB]igg?(\\[lr]vert)", "%1")
  text = text:gsub("\\;", " "):gsub("\\text{ *(.-) *}", "\\text{%1}")
  text = text:gsub("\\lvert(.-)\\rvert", "\\left|%1\\right|")
  text = text:gsub("\\[bB]igg?(%b[])", grown):gsub("\\[bB]igg?(%b())", grown)
  text = text:gsub("\\operatorname(%b{})%(", "\\mathrm%1(")
  -- A thin space marks thousands, since Typst follows every comma with a gap.
  formula.text = text:gsub("{,}(%d%d%d)", "\\,%1")
  return formula
end
