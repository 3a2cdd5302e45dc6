/* Tiles and rows of memory, as numbers. A cell comes as hex, with its value in brackets if it is a
 * floating-point number. */
/* global make, counted */
/* exported tileTexts, tilesView */

const NO_REPLY = "?";

/* The bits, the number as text, and anything that follows, such as a tolerance. */
function readCell(text, type = "") {
    const [, hex, float, rest] =
        /^(0x[0-9a-f]+)(?: \((-?(?:\d|inf|nan)[^)]*)\))?(.*)$/.exec(text) || [];
    if (!hex || /unknown bits/.test(rest))
        return { shown: text, hex: text };
    const bits = BigInt(hex), [, sign, width] = /^([SU])(8|16|32|64|4(?!X))/.exec(type) || [];
    const integer = sign === "S" ? BigInt.asIntN(width, bits) : bits;
    return { hex, bits, float, integer, rest, shown: float || (sign ? `${integer}` : hex) };
}

function errorText(expected, observed) {
    if (expected.bits === undefined || observed.bits === undefined)
        return "";
    const withSign = number => `${number > 0 ? "+" : ""}${number}`;
    if (!expected.float)
        return withSign(observed.integer - expected.integer);
    const error = Number((observed.float - expected.float).toPrecision(3));
    return Number.isFinite(error) && error ? withSign(error) : "";
}

function numberView({ shown, hex, rest }) {
    const both = shown !== hex;
    return Object.assign(make("div", make(both ? "span.number" : "span", shown),
        both && make("span.bits", hex), rest && make("small", rest)), { title: hex });
}

function resultCell(expectedText, observedText, type) {
    const expected = readCell(expectedText, type);
    if (observedText === null)
        return make("td", numberView(expected));
    if (observedText === NO_REPLY)
        return make("td.unread", numberView(expected), make("div", "not read"));
    const observed = readCell(observedText, type), error = errorText(expected, observed);
    const seen = numberView(observed);
    seen.classList.add("observed");
    seen.prepend("✗ ");
    return make("td.wrong", numberView(expected), seen,
        error && make("div.difference", `Δ ${error}`));
}

/* `rows` are pairs of a label and cells. */
function tableView(caption, rows) {
    const width = Math.max(...rows.map(([, cells]) => cells.length));
    const columns = Array.from({ length: width }, (_, column) => make("th", `${column}`));
    const table = make("table.grid", make("tr", make("th"), ...columns),
        ...rows.map(([label, cells]) => make("tr", make("th", label), ...cells)));
    return make("figure", make("figcaption", caption),
        Object.assign(make("div.scrolls", table), { tabIndex: 0 }));
}

function resultView({ grid, grid_type: type }) {
    const cells = grid.flatMap(row => row.observed);
    const wrong = cells.filter(cell => cell !== null && cell !== NO_REPLY).length;
    const caption = `Result${type ? `, ${type}` : ""}: ${wrong} of ` +
        `${counted(cells.length, "element")} wrong. Each has what was expected, then ✗ what was` +
        " observed and Δ the error.";
    return tableView(caption, grid.map(({ label, expected, observed }) =>
        [label, expected.map((value, column) => resultCell(value, observed[column], type))]));
}

function sourceView({ label, type, rows }, index) {
    return tableView(`Source ${index + 1}, ${type}: ${label}`, rows.map((cells, row) =>
        [`row ${row}`, cells.map(cell => make("td", numberView(readCell(cell, type))))]));
}

function tilesView(finding) {
    const box = Object.assign(make("input"), { type: "checkbox" });
    const view = make("div.tiles", resultView(finding), ...(finding.sources || []).map(sourceView));
    if (view.querySelector(".bits"))
        view.prepend(make("label", box, " Show the bits"));
    box.onchange = () => view.classList.toggle("with-bits", box.checked);
    return view;
}

/* For the search. */
function tileTexts({ grid = [], grid_type: type, sources = [] }) {
    const both = (cells, as) =>
        cells.filter(Boolean).flatMap(cell => [cell, readCell(cell, as).shown]);
    return [type,
        ...grid.flatMap(row => [row.label, ...both([...row.expected, ...row.observed], type)]),
        ...sources.flatMap(tile => [tile.label, tile.type, ...both(tile.rows.flat(), tile.type)])];
}
