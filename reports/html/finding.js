/* What an opened case shows. */
/* global make, counted, definitions */
/* exported caseDetails */

const NO_REPLY = "?";

function gridCell(expected, observed) {
    if (observed === null)
        return make("td", expected);
    if (observed === NO_REPLY)
        return make("td.unread", expected, make("div", "not read"));
    return make("td.wrong", expected, make("div", `✗ ${observed}`));
}

function gridView(grid) {
    const cells = grid.flatMap(row => row.observed);
    const wrong = cells.filter(cell => cell !== null && cell !== NO_REPLY).length;
    const width = Math.max(...grid.map(row => row.expected.length));
    const columns = Array.from({ length: width }, (_, column) => make("th", `+${column}`));
    const rows = grid.map(({ label, expected, observed }) => make("tr", make("th", label),
        ...expected.map((value, column) => gridCell(value, observed[column]))));
    return make("figure",
        make("figcaption", `Wrong: ${wrong} of the ${counted(cells.length, "element")} shown. `,
            "Each shows what was expected, and ✗ marks what was observed instead."),
        make("div.scrolls", make("table.grid", make("tr", make("th"), ...columns), ...rows)));
}

function caseDetails(test) {
    const { vector, finding = { steps: [], line: test.line } } = test;
    const code = text => text && make("code", text);
    return make("div.details", make("dl", ...definitions([
        ["Vector", vector.summary],
        ["Source", code(`${vector.path}:${finding.line}`)],
        ["Status", test.excuse && `${test.status}, ${test.excuse}`],
        ["Reason", test.excuse_reason],
        ["Disputed", test.disputed],
        ["Unobserved", test.unobserved && `${counted(test.unobserved, "probe")} got no answer`],
        ["Unseen in its image", test.unseen],
        ["Likely cause", test.cause && test.cause.title],
        ["Finding", code(finding.message)],
        ["Elements", finding.grid && gridView(finding.grid)],
        ["Steps", finding.steps.length &&
            make("ol.steps", ...finding.steps.map(step => make("li", step.text)))],
        ["Log", finding.log && make("pre", finding.log)],
        ["Rerun", finding.rerun && make("pre.command", finding.rerun)],
    ])));
}
