/* The filters, and one page of the cases that they select. Only that page is ever in the DOM. */
/* global FAMILIES, element, make, signed, counted, caseDetails, caseText, withoutNumbers */
/* global readAddress, writeAddress */
/* exported startCaseList */

const PAGE_SIZE = 50;

function vectorText(vector) {
    return [vector.id, vector.summary, vector.kind, ...vector.mnemonics].join("\n").toLowerCase();
}

function stepText(step) {
    return step.text.toLowerCase();
}

function searched(item, textOf) {
    item.searched = item.searched || textOf(item);
    return item.searched;
}

function hasWord(test, word) {
    return searched(test.vector, vectorText).includes(word) ||
        searched(test, caseText).includes(word) ||
        (test.finding && test.finding.steps.some(step => searched(step, stepText).includes(word)));
}

function matcher({ outcome, family, mnemonic, kind, cause, search = "" }, mnemonics) {
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    const concerns = (test, holds) => test.subjects.some(holds) ||
        (test.status === "pass" && test.vector.credited.some(holds));
    const named = mnemonics.get(mnemonic);
    return test => (!outcome || test.outcome === outcome) &&
        (!family || concerns(test, subject => subject.family === family)) &&
        (!mnemonic || concerns(test, subject => subject === named)) &&
        (!kind || test.vector.kind === kind) &&
        (!cause || (test.cause && test.cause.number === cause)) &&
        words.every(word => hasWord(test, word));
}

function offerChoices(fields, { kinds, mnemonics, tally, causes }) {
    const offer = (name, text, value = text) => fields[name].add(new Option(text, value));
    const listed = [...mnemonics.values()].filter(each => each.hasCases);
    for (const [outcome, count] of tally.ranked)
        offer("outcome", `${outcome} (${count})`, outcome);
    for (const [family, title] of FAMILIES)
        if (listed.some(each => each.family === family))
            offer("family", title, family);
    listed.map(each => each.name).sort().forEach(name => offer("mnemonic", name));
    [...kinds].filter(Boolean).sort().forEach(kind => offer("kind", kind));
    causes.forEach(cause => offer("cause", cause.title, cause.number));
    for (const select of document.querySelectorAll("select"))
        select.hidden = select.length === 1;
}

function isNamed(test, view) {
    return test.name === view.case && test.vector.id === view.id;
}

function openRow(row, test) {
    document.querySelectorAll("#list details[open]").forEach(other => { other.open = false; });
    if (row.children.length === 1)
        row.append(caseDetails(test));
    row.open = true;
}

function caseRow(test, view, page) {
    const summary = make("summary", signed("span", test.outcome),
        make("span", make("code.id", test.vector.id), " ", make("bdi", test.name)),
        test.finding && make("code.message", withoutNumbers(test.finding.message)));
    const row = make("details", summary);
    if (isNamed(test, view))
        openRow(row, test);
    summary.onclick = event => {
        event.preventDefault();
        if (row.open)
            row.open = false;
        else
            openRow(row, test);
        writeAddress({ ...view, page, id: row.open && test.vector.id,
            case: row.open && test.name });
    };
    return row;
}

/* Returns the number of the page, from 1: that of the open case, or the one that the view names. */
function showPage(selected, view) {
    const open = view.id ? selected.findIndex(test => isNamed(test, view)) : -1;
    const wanted = open < 0 ? parseInt(view.page) || 1 : 1 + Math.floor(open / PAGE_SIZE);
    const page = Math.max(1, Math.min(wanted, Math.ceil(selected.length / PAGE_SIZE)));
    const first = (page - 1) * PAGE_SIZE, shown = selected.slice(first, first + PAGE_SIZE);
    element("#list").replaceChildren(...shown.map(test => caseRow(test, view, page > 1 && page)));
    element("#shown").textContent = shown.length
        ? `${first + 1} to ${first + shown.length} of ${counted(selected.length, "case")}`
        : "No case matches";
    element("#previous").disabled = !first;
    element("#next").disabled = first + PAGE_SIZE >= selected.length;
    return page;
}

function startCaseList(results) {
    const form = element("#filters"), filters = () => Object.fromEntries(new FormData(form));
    let page, isTyping = false;
    const show = view => {
        page = showPage(results.cases.filter(matcher(view, results.mnemonics)), view);
    };
    const change = (view, typed = false) => {
        writeAddress(view, typed && isTyping);
        isTyping = typed;
        show(view);
    };
    const follow = () => {
        const view = readAddress();
        for (const field of form.querySelectorAll("[name]"))
            field.value = view[field.name] || "";
        isTyping = false;
        show(view);
        if (!Object.keys(view).length)
            return;
        const place = element("#list [open] summary");
        (place || element("#cases")).scrollIntoView();
        (place || element("#cases h2")).focus({ preventScroll: true });
    };

    offerChoices(form.elements, results);
    form.oninput = event => change(filters(), event.target.name === "search");
    form.onsubmit = event => event.preventDefault();
    element("#clear").onclick = () => {
        form.reset();
        change({});
    };
    element("#previous").onclick = () => change({ ...filters(), page: page > 2 && page - 1 });
    element("#next").onclick = () => change({ ...filters(), page: page + 1 });
    addEventListener("popstate", follow);
    follow();
}
