import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from pac_tools.references.reading import mentions, numbered_results


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("By Theorem 4.2.", "Theorem 4.2"),
        ("Lemmas 8.6, 8.8 and 8.10 hold", "Lemma 8.6, Lemma 8.8, Lemma 8.10"),
        ("Corollaries 12.1–12.3", "Corollary 12.1, Corollary 12.3"),
        ("by Theorem 4.7 or 4.5.", "Theorem 4.7, Theorem 4.5"),
        ("Lemmas 8.6(a) and 8.9(b)", "Lemma 8.6, Lemma 8.9"),
        ("see lemma\n> 2.1, Thm. 3.3 and Theorem~4.x", "Lemma 2.1, Theorem 3.3, Theorem 4.x"),
        ("By Theorem 5.1, 3.5 times as many", "Theorem 5.1"),
        ("Apply Theorem 5.1 to 1.5 times as many", "Theorem 5.1"),
        ("Theorem 5.1 and 0.05", "Theorem 5.1"),
        ("Theorem 3.3 of Lecture 3, Lemma 3.1 in Problem 2", "Theorem 3.3, Lemma 3.1"),
        ("Today's Theorem 3.3 in Python", "Theorem 3.3"),
        ("Larsen's Theorem 1, Theorem 11, Theorem 2.3.1, a dilemma 2.1", ""),
        ("Mohri's Theorem 3.3, their Lemma 4.2, Theorem 6.7 of Shalev-Shwartz", ""),
        ("Corollary 3.19 in Mohri et al., Theorem 6.8 in *Understanding Machine Learning*", ""),
    ],
)
def test_mentions(text, names):
    found = list(mentions(text))
    assert ", ".join(mention.name for mention in found) == names
    assert all(text[mention.start : mention.end] == mention.name.split()[1] for mention in found)


def test_statements():
    cells = [
        new_markdown_cell("## 1. Tails\n\n**Lemma 2.1** says little.\n```\n> **Lemma 9.9**\n```"),
        new_code_cell("'''\n> **Lemma 9.9**\n'''"),
        new_markdown_cell(
            "> **Lemma 2.2** (Hoeffding's lemma (1); proved here). If\n> $$x$$\n\nProse.\n\n"
            "## 2. More\n\n**Theorem 2.x (mine).** So.\n\n> **Corollary 2.4** (proved here). Thus."
        ),
    ]
    found = numbered_results(new_notebook(cells=cells))
    assert [(s.name, s.title, s.cell) for s in found] == [
        ("Lemma 2.2", "Hoeffding's lemma (1)", 2),
        ("Theorem 2.x", "mine", 2),
        ("Corollary 2.4", "", 2),
    ]
    assert found[0].text.endswith("If\n> $$x$$")
    text = "Hoeffding's Lemma 2.2 is not Mohri's Lemma 2.2."
    assert [mention.start for mention in mentions(text, found)] == [18]
