// Pandoc's template for papers and keys. The Markdown files beside it call these functions.
#set document(date: none) // so that the same exam is the same file
#set text(font: "New Computer Modern", size: 11pt, lang: "en", region: "gb")
#set par(leading: 0.62em, spacing: 1em)
#set page(paper: "$size$", margin: (x: 2.1cm, y: 2.2cm))
#set table(stroke: 0.4pt + luma(120), inset: (x: 7pt, y: 5pt))
#set list(spacing: 0.75em)
#show math.equation.where(block: false): box
#show raw.where(block: false): box
#show heading.where(level: 1): set block(below: 0.9em)
#show heading.where(level: 2): set block(above: 1.6em, below: 0.8em)
#show heading.where(level: 2): set text(size: 12pt)
#show heading.where(level: 3): set block(above: 1.2em, below: 0.7em)
#let horizontalrule = line(length: 100%, stroke: 0.4pt)

#let running(name, body) = {
  set document(title: name)
  set page(footer: context {
    set text(size: 9pt)
    [#name #h(1fr) Page #counter(page).display("1 of 1", both: true)]
  })
  body
}

#let blank(label) = grid(
  columns: (3.4cm, 1fr),
  label, box(width: 100%, height: 1em, stroke: (bottom: 0.5pt)),
)

#let key(title, about, body) = running("For staff only · " + title, {
  set text(size: 10pt)
  align(center)[
    #text(size: 18pt, weight: "bold", title)

    For staff only · #about
  ]
  body
})

// A table for the marker, with twelve columns in a row.
#let scores(points) = {
  let columns = points.enumerate(start: 1) + (("Total", points.sum()),)
  for row in columns.chunks(12) {
    table(
      columns: (auto, ..row.map(_ => 1.2cm)),
      rows: (auto, auto, 0.9cm),
      align: center + horizon,
      inset: (x: 4pt, y: 5pt),
      [Question], ..row.map(column => str(column.first())),
      [Points], ..row.map(column => str(column.last())),
      [Score],
    )
  }
}

// A short question stays on one page with its room for working.
#let short(body) = block(breakable: false, width: 100%, {
  body
  v(3.8cm)
  align(right)[Answer: #box(width: 4cm, height: 1cm, stroke: 0.5pt, baseline: 35%)]
  horizontalrule
})

#let more-room(number) = {
  pagebreak()
  emph[Question #number, continued]
  pagebreak(weak: true)
}

$body$
