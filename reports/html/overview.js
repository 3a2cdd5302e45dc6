/* The parts above the list of cases: the run, the likely causes, what is missing and the map. */
/* global OUTCOMES, FAMILIES, Tally, element, make, signed, counted, definitions, copyable */
/* global rerunView, link, caseLink, withoutNumbers */
/* exported showOverview */

const CAUSES_AT_FIRST = 4;
const MISSING_AT_FIRST = 24;

function showRun({ head, profile, obstacle, tally, mnemonics }) {
    const { run } = head;
    const inIsa = [...mnemonics.values()].filter(each => each.family !== "other");
    const executed = inIsa.filter(each => each.tally.has("pass")).length;
    const credit = executed || head.headline || !tally.has("pass")
        ? `Passing cases executed ${executed} of ${inIsa.length} instructions.`
        : "This older report does not say which instructions they executed.";
    element("#bar").hidden = tally.size === 1;
    for (const [outcome, count] of tally.ranked)
        element("#bar").appendChild(signed("span", outcome, "")).style.flexGrow = count;
    element("#facts").append(...definitions([
        ["No verdict", obstacle],
        ["Last words", head.fault && head.fault.log && make("pre", head.fault.log)],
        ["Target", [run.target.name, `(${run.target.kind})`].filter(Boolean).join(" ")],
        ["Command", run.target.command && copyable(run.target.command)],
        ["Scope", head.scope],
        ["Readings", profile && copyable(profile)],
        ["Run", `${counted(tally.total, "case")} in ${head.seconds.toFixed(1)} s, by ` +
            `${head.runner}. ${credit}`],
        ["Suite", make("code", run.suite_sha256)],
        ["Plug-in", run.target.plugin_sha256 && make("code", run.target.plugin_sha256)],
        ...run.target.files.map(file => ["File", make("code", `${file.sha256} ${file.path}`)]),
    ]));
    element("#gone").hidden = !head.gone.length;
    head.gone.forEach(name => element("#gone ul").append(make("li", name)));
}

/* Fills a section's list, and hides its tail behind the section's button. */
function showFolded(section, items, atFirst, noun) {
    const button = element(`#all-${section}`);
    element(`#${section}`).hidden = !items.length;
    element(`#${section} ol`).append(...items);
    items.slice(atFirst).forEach(item => item.classList.add("folded"));
    button.hidden = items.length <= atFirst;
    button.textContent = `Show all ${counted(items.length, noun)}`;
    button.onclick = () => {
        items.forEach(item => item.classList.remove("folded"));
        items[atFirst].querySelector("a").focus();
        button.hidden = true;
    };
}

function causeItem(cause) {
    const { smallest_failure: smallest, nearest_pass: nearest, example } = cause;
    const view = { cause: cause.number };
    return make("li",
        make("h3", signed("span", example.outcome, counted(cause.failures, "case")),
            link(view, "a", cause.title)),
        make("dl", ...definitions([
            ["Symptom", cause.symptom],
            ["Smallest failure", make("div", caseLink(smallest, view), example.finding &&
                make("code.finding", withoutNumbers(example.finding.message)))],
            ["Nearest pass", nearest && caseLink(nearest, {})],
            ["Rerun", rerunView(smallest.rerun, cause.exports)],
        ])));
}

function showMissing({ missing = [], offered_profile: offered }) {
    showFolded("missing", missing.map(({ mnemonic, unlocks, in_part: inPart }) => make("li",
        link({ mnemonic }, "a", make("code", mnemonic)), inPart && " (the rest of it)",
        make("span.hint", ` +${unlocks.toLocaleString("en")}`))), MISSING_AT_FIRST, "instruction");
    element("#missing dl").append(...definitions([
        ["A scope that could be certified today", offered && copyable(offered)]]));
}

function tallyText(tally) {
    return tally.ranked.map(([outcome, count]) => `${count} ${outcome}`).join(", ");
}

function mnemonicChip({ name, tally, hasCases }) {
    const chip = signed(hasCases ? "a" : "span", tally.worst, name);
    const others = tallyText(new Tally([...tally].filter(([outcome]) => outcome !== "pass")));
    chip.title = `${name}: ${[others, tally.has("pass") ? "executed by a passing case" :
        "executed by no passing case"].filter(Boolean).join("; ")}`;
    if (hasCases)
        Object.assign(chip, { href: link({ mnemonic: name }, "a").href, tabIndex: -1 });
    return chip;
}

/* The map is one stop for Tab, not hundreds. */
function moveByArrows(map) {
    const chips = [...map.querySelectorAll("a")];
    if (chips.length)
        chips[0].tabIndex = 0;
    map.onkeydown = event => {
        const at = chips.indexOf(event.target);
        const nextRow = (step, from) => {
            const group = chips[at].parentNode;
            while (chips[from] && chips[from].parentNode === group)
                from += step;
            return from;
        };
        const to = chips[{ ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: nextRow(-1, at),
            ArrowDown: nextRow(1, at), Home: 0, End: chips.length - 1 }[event.key]];
        if (!to || event.altKey || event.metaKey)
            return;
        event.preventDefault();
        chips.forEach(chip => { chip.tabIndex = chip === to ? 0 : -1; });
        to.focus();
    };
}

function showMap({ mnemonics }) {
    const sorted = [...mnemonics.keys()].sort().map(name => mnemonics.get(name))
        .filter(each => each.family !== "other");
    for (const [family, title] of FAMILIES) {
        const members = sorted.filter(each => each.family === family);
        const worst = new Tally();
        members.forEach(each => worst.add(each.tally.worst));
        if (members.length)
            element("#families").append(make("h3", title, make("small", tallyText(worst))),
                make("div", ...members.map(mnemonicChip)));
    }
    const shown = new Set(sorted.map(each => each.tally.worst));
    for (const [outcome, { meaning }] of OUTCOMES)
        if (shown.has(outcome) && shown.size > 1)
            element("#legend").append(make("li", signed("span", outcome), ` ${meaning}`));
    moveByArrows(element("#families"));
}

function showOverview(results) {
    showRun(results);
    showFolded("causes", results.causes.map(causeItem), CAUSES_AT_FIRST, "cause");
    showMissing(results.head);
    showMap(results);
    element("#no-script").remove();
    element("main").hidden = false;
}
