// How a PDF looks. pdf.py defines the palette `c` above this, and calls these functions below it.

#let sheet(name, title, subtitle, body) = {
  set document(title: name, date: none)
  set page(paper: "us-letter", margin: (x: 2.3cm, top: 2.1cm, bottom: 2.3cm), footer: context {
    set text(8pt, fill: c.wall)
    grid(columns: (1fr, auto), gutter: 1em, [#title#if subtitle != [] [ · #subtitle]], counter(page).display("1 / 1", both: true))
  })
  set text(font: "New Computer Modern", size: 10.5pt, fill: c.ink, lang: "en")
  set par(leading: 0.68em, spacing: 0.95em)
  set list(indent: 0.5em, spacing: 0.85em)
  set enum(indent: 0.5em, spacing: 0.85em)
  show raw: set text(font: "DejaVu Sans Mono", size: 1.03em)
  show heading: set text(fill: c.accent)
  show heading.where(level: 1): set text(14pt)
  show heading.where(level: 2): set text(12pt)
  show heading.where(level: 3): set text(10.5pt)
  block(below: 0.9em, text(19pt, weight: "bold", title))
  if subtitle != [] { block(text(11pt, fill: c.wall, subtitle)) }
  block(above: 0.8em, below: 1.3em, line(length: 100%, stroke: 1pt + c.accent))
  body
}

#let title-line(level, words, aside) = block(
  above: (2em, 1.8em, 1.5em).at(level - 1), below: 0.9em, sticky: true,
  grid(columns: (1fr, auto), gutter: 1em, align: bottom, heading(level: level, words), text(9pt, fill: c.wall, aside)),
)

#let captioned(words) = text(9pt, fill: c.wall, words)

// What is wider or taller than the page is made smaller.
#let shrunk(body) = layout(space => {
  let size = measure(body)
  let factor = calc.min(space.width / calc.max(size.width, 1pt), 21cm / calc.max(size.height, 1pt))
  if factor < 1 { scale(factor * 100%, reflow: true, box(width: size.width, body)) } else { body }
})

#let centred(body) = block(width: 100%, spacing: 1.1em, align(center, body))

// One line that is far too long folds at its operators.
#let formula(body, may-fold) = centred(layout(space => {
  set par(leading: 0.75em)
  if may-fold and measure(body).width > 1.15 * space.width { math.equation(math.display(body.body)) } else { shrunk(body) }
}))

#let titled(caption, body) = block(width: 100%, breakable: false, {
  if caption != [] { block(width: 100%, inset: (bottom: -0.5em), align(center, captioned(caption))) }
  body
})

#let side-by-side(edge, ..items) = centred(layout(space => {
  let boxes = items.pos().map(item => box(inset: (x: 0.2em), item))
  let together = boxes.map(item => measure(item).width).sum(default: 0pt)
  if together <= 1.3 * space.width {
    shrunk(grid(columns: (auto,) * boxes.len(), column-gutter: 1em, align: center + edge, ..boxes))
  } else {
    par(leading: 1.2em, boxes.map(item => box(shrunk(item), width: calc.min(measure(item).width, space.width))).join(" "))
  }
}))

#let listing(source, language) = layout(space => block(
  width: 100%, fill: c.faint, inset: 7pt, radius: 2pt, breakable: source.matches("\n").len() > 14,
  {
    // Smaller type, within reason, rather than folded lines.
    let longest = calc.max(1, ..source.split("\n").map(line => line.clusters().len()))
    show raw: set text(size: calc.clamp((space.width - 16pt).pt() / longest / 0.605, 6.8, 8.5) * 1pt)
    raw(source, block: true, lang: if language != "" { language })
  },
))

#let room(lines) = block(width: 100%, height: lines * 0.65cm, stroke: 0.4pt + c.rule, radius: 2pt, breakable: false)

#let panel(title, tone, breakable, body) = {
  let (fill, bar) = (answer: (c.wash, c.accent), plain: (none, c.rule), note: (c.cream, c.yellow)).at(tone)
  block(width: 100%, fill: fill, stroke: (left: 1.6pt + bar), inset: (x: 9pt, y: 7pt), spacing: 0.8em, breakable: breakable, {
    let colour = if tone == "answer" { c.accent } else { c.wall }
    if title != [] { block(sticky: true, below: 0.85em, text(9pt, weight: "bold", fill: colour, title)) }
    body
  })
}

#let blank = box(width: 1cm, height: 0.36cm)

#let data(aligns, header, cells, row-headers, caption) = {
  let heads = if header == () { 0 } else { 1 }
  let body = {
    set text(9.5pt)
    set par(leading: 0.9em)
    table(
      columns: aligns.len(), align: (x, y) => aligns.at(x) + horizon, inset: (x: 6pt, y: 5.5pt), stroke: 0.4pt + c.rule,
      fill: (x, y) => if y < heads or x < row-headers { c.faint } else { c.paper },
      ..if heads == 1 { (table.header(..header),) }, ..cells,
    )
  }
  let long = cells.len() > 12 * aligns.len()
  block(breakable: long, {
    if caption != [] { block(sticky: true, below: 0.6em, captioned(caption)) }
    // Sentences fold to fit. Numbers cannot.
    if (long and aligns.len() < 9) or left in aligns { body } else { shrunk(body) }
  })
}

#let picture(width, height, shapes, caption) = context {
  let words = captioned(caption)
  block(breakable: false, width: calc.max(width, calc.min(measure(words).width, calc.max(width, 12cm))), align(center, {
    block(width: width, height: height, for shape in shapes { place(top + left, shape) })
    if caption != [] { block(above: 0.7em, words) }
  }))
}

// A figure on its own. Its caption keeps its size however much the drawing shrinks.
#let illustration(drawing, caption) = block(width: 100%, spacing: 1.1em, breakable: false, align(center, {
  shrunk(drawing)
  if caption != [] { block(above: 0.7em, captioned(caption)) }
}))

#let tag((x, y), size, colour, words) = move(
  dx: x - 15cm, dy: y - 1cm, block(width: 30cm, height: 2cm, align(center + horizon, text(size, fill: colour, words))),
)
#let disc((x, y), radius, stroke, fill) = move(
  dx: x - radius, dy: y - radius, circle(radius: radius, fill: fill, stroke: if stroke != none { 0.6pt + stroke }),
)
#let lines(stroke, start, ..rest) = curve(stroke: stroke, curve.move(start), ..rest.pos().map(curve.line))
#let bend(stroke, start, ..rest) = curve(stroke: stroke, curve.move(start), curve.cubic(..rest))
