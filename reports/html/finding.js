/* What an opened case shows. */
/* global make, counted, definitions, rerunView, link, tilesView, tileTexts, withoutNumbers */
/* exported caseDetails, caseText */

function stepsView(steps) {
    return make("ol.steps", ...steps.map(({ text }) => {
        const [, place = "", rest = text] = /^(line \d+: )(.*)$/s.exec(text) || [];
        return make("li", make("span.hint", place), make("span", rest));
    }));
}

function probesText({ unobserved }) {
    return unobserved && `${counted(unobserved, "optional probe")} not offered by the target`;
}

function sidesText({ sides }) {
    return sides && sides.map(side => side.join(" and ")).join(", or ");
}

function caseDetails(test) {
    const { vector, cause, finding = { steps: [], line: test.line } } = test;
    const code = text => text && make("code", text);
    return make("div.details", make("dl", ...definitions([
        ["Vector", vector.summary],
        ["Source", code(`${vector.path}:${finding.line}`)],
        ["Status", test.excuse && `${test.status}, ${test.excuse}`],
        ["Reason", test.excuse_reason],
        ["Disputed", test.disputed],
        ["Readings", sidesText(test)],
        ["Probes", probesText(test)],
        ["Unseen in its image", test.unseen],
        ["Likely cause", cause && link({ cause: cause.number }, "a", cause.title)],
        ["Finding", code(withoutNumbers(finding.message))],
        ["Elements", finding.grid && tilesView(finding)],
        ["Steps", finding.steps.length && stepsView(finding.steps)],
        ["Program", finding.listing && make("ol.listing", ...finding.listing.map(line =>
            make(line.startsWith(">") ? "li.here" : "li", line)))],
        ["Log", finding.log && make("pre", finding.log)],
        ["Rerun", rerunView(finding.rerun, cause && cause.exports)],
    ])));
}

/* All that a case shows but its steps and its vector, which cases share. */
function caseText(test) {
    const { cause, finding } = test;
    const parts = [test.name, test.outcome, test.status, test.excuse_reason, test.disputed,
        sidesText(test), probesText(test), test.unseen, test.blamed, cause && cause.title,
        `${test.vector.path}:${(finding || test).line}`];
    if (finding)
        parts.push(withoutNumbers(finding.message), finding.log, finding.rerun, finding.listing,
            finding.grid && tileTexts(finding));
    return parts.join("\n").toLowerCase();
}
