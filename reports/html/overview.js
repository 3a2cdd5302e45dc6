/* The parts above the list of cases: the run, the likely causes and the map. */
/* global OUTCOMES, FAMILIES, Tally, subjectName, element, make, signed, counted, definitions */
/* exported showOverview */

const CAUSES_AT_FIRST = 6;
const SUBJECTS_IN_A_CAUSE = 8;

function showRun({ head, profile, obstacle, tally, mnemonics }) {
    const { run, shard } = head;
    const inIsa = [...mnemonics.values()].filter(each => each.family !== "other");
    const tested = inIsa.filter(each => each.tally.size).length;
    element("#qualifiers").textContent = [
        tally.has("waived") && "with waivers",
        tally.has("known") && "with known failures",
        head.scope && "partial scope",
        shard && `shard ${shard.index} of ${shard.count} only`,
    ].filter(Boolean).join(" · ");
    for (const [outcome, count] of tally.ranked)
        element("#bar").appendChild(signed("span", outcome, "")).style.flexGrow = count;
    element("#facts").append(...definitions([
        ["No verdict", obstacle],
        ["Last words", head.fault && head.fault.log && make("pre", head.fault.log)],
        ["Target", [run.target.name, `(${run.target.kind})`].filter(Boolean).join(" ")],
        ["Command", run.target.command && make("code", run.target.command)],
        ["Scope", head.scope],
        ["Readings, for a profile", profile && make("pre", profile)],
        ["Run", `${counted(tally.total, "case")} about ${tested} of the ${inIsa.length} mnemonics` +
            ` of PTO ${head.isa.release}, in ${head.seconds.toFixed(1)} s, by ${head.runner}`],
        ["Suite", make("code", run.suite_sha256)],
        ["Plug-in", run.target.plugin_sha256 && make("code", run.target.plugin_sha256)],
        ...run.target.files.map(file => ["File", make("code", `${file.sha256} ${file.path}`)]),
    ]));
    element("#gone").hidden = !head.gone.length;
    head.gone.forEach(name => element("#gone ul").append(make("li", name)));
}

function causeItem(cause, index, listCases) {
    const [first] = cause.cases;
    const subjects = [...new Set(cause.cases.map(subjectName))];
    const more = subjects.length - SUBJECTS_IN_A_CAUSE;
    const button = make("button",
        signed("span", first.outcome, counted(cause.cases.length, "case")),
        make("strong", cause.title),
        make("span.hint", `In ${subjects.slice(0, SUBJECTS_IN_A_CAUSE).join(", ")}`,
            more > 0 && ` and ${more} more`),
        first.outcome === "fail" && make("code", first.finding.message));
    button.onclick = () => listCases({ cause: index });
    return make("li", button);
}

function showCauses(causes, listCases) {
    const showFirst = count => {
        element("#causes ol").replaceChildren(
            ...causes.slice(0, count).map((cause, index) => causeItem(cause, index, listCases)));
        element("#all-causes").hidden = causes.length <= count;
    };
    element("#causes").hidden = !causes.length;
    element("#all-causes").textContent = `Show all ${counted(causes.length, "cause")}`;
    element("#all-causes").onclick = () => showFirst(causes.length);
    showFirst(CAUSES_AT_FIRST);
}

function tallyText(tally) {
    return tally.ranked.map(([outcome, count]) => `${count} ${outcome}`).join(", ");
}

function mnemonicChip({ name, tally }, listCases) {
    const chip = signed("button", tally.worst, name);
    chip.title = `${name}: ${tallyText(tally) || "untested"}`;
    chip.setAttribute("aria-label", chip.title);
    chip.disabled = !tally.size;
    chip.onclick = () => listCases({ mnemonic: name });
    return chip;
}

function showMap({ mnemonics }, listCases) {
    const sorted = [...mnemonics.keys()].sort().map(name => mnemonics.get(name));
    for (const [family, title] of FAMILIES) {
        const members = sorted.filter(each => each.family === family);
        const worst = new Tally();
        members.forEach(each => worst.add(each.tally.worst));
        if (members.length)
            element("#families").append(
                make("h3", title, make("small", tallyText(worst))),
                make("div", ...members.map(each => mnemonicChip(each, listCases))));
    }
    const shown = new Set(sorted.map(each => each.tally.worst));
    for (const [outcome, { meaning }] of OUTCOMES)
        if (shown.has(outcome))
            element("#legend").append(make("li", signed("span", outcome), ` ${meaning}`));
}

function showOverview(results, causes, listCases) {
    showRun(results);
    showCauses(causes, listCases);
    showMap(results, listCases);
    element("#no-script").remove();
    element("main").hidden = false;
}
