/* The filters, and one page of the cases that they select. Only that page is ever in the DOM. */
/* global FAMILIES, element, make, signed, counted, caseDetails */
/* exported startCaseList */

const PAGE_SIZE = 50;

function searchText(test) {
    const { vector, finding } = test;
    test.text = test.text || [vector.id, ...vector.mnemonics, test.name, finding && finding.message]
        .join("\n").toLowerCase();
    return test.text;
}

function matcher(form, causes) {
    const { outcome, family, mnemonic, kind, cause, search } =
        Object.fromEntries(new FormData(form));
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    return test => (!outcome || test.outcome === outcome) &&
        (!family || test.subjects.some(subject => subject.family === family)) &&
        (!mnemonic || test.subjects.some(subject => subject.name === mnemonic)) &&
        (!kind || test.vector.kind === kind) &&
        (!cause || test.cause === causes[cause]) &&
        words.every(word => searchText(test).includes(word));
}

function offerChoices(fields, { cases, mnemonics, tally }, causes) {
    const offer = (name, text, value = text) => fields[name].add(new Option(text, value));
    const tested = [...mnemonics.values()].filter(each => each.tally.size);
    for (const [outcome, count] of tally.ranked)
        offer("outcome", `${outcome} (${count})`, outcome);
    for (const [family, title] of FAMILIES)
        if (tested.some(each => each.family === family))
            offer("family", title, family);
    tested.map(each => each.name).sort().forEach(name => offer("mnemonic", name));
    [...new Set(cases.map(test => test.vector.kind))].filter(Boolean).sort()
        .forEach(kind => offer("kind", kind));
    causes.forEach((cause, index) => offer("cause", cause.title, index));
    for (const select of document.querySelectorAll("select"))
        select.hidden = select.length === 1;
}

function caseRow(test) {
    const summary = make("summary", signed("span", test.outcome),
        make("span", make("code.id", test.vector.id), " ", make("bdi", test.name)),
        test.finding && make("code.message", test.finding.message));
    const row = make("details", summary);
    summary.addEventListener("click", () => row.append(caseDetails(test)), { once: true });
    return row;
}

/* Returns a function that sets the filters to the given values, and goes to the list. */
function startCaseList(results, causes) {
    const form = element("#filters");
    let selected, first;
    const showFrom = place => {
        first = place;
        const page = selected.slice(first, first + PAGE_SIZE);
        element("#list").replaceChildren(...page.map(caseRow));
        element("#shown").textContent = page.length
            ? `${first + 1} to ${first + page.length} of ${counted(selected.length, "case")}`
            : "No case matches";
        element("#previous").disabled = !first;
        element("#next").disabled = first + PAGE_SIZE >= selected.length;
    };
    const select = () => {
        selected = results.cases.filter(matcher(form, causes));
        showFrom(0);
    };
    const listCases = values => {
        form.reset();
        for (const [name, value] of Object.entries(values))
            form.elements[name].value = value;
        select();
        if (selected[0].finding)
            element("#list summary").click();
        element("#cases").scrollIntoView();
    };

    offerChoices(form.elements, results, causes);
    form.oninput = select;
    form.onsubmit = event => event.preventDefault();
    element("#clear").onclick = () => {
        form.reset();
        select();
    };
    element("#previous").onclick = () => showFrom(first - PAGE_SIZE);
    element("#next").onclick = () => showFrom(first + PAGE_SIZE);
    select();
    return listCases;
}
