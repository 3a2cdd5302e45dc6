/* Building the page. Strings only ever become text nodes. */
/* global OUTCOMES */
/* exported element, make, signed, counted, definitions, copyable, rerunView */

function element(selector) {
    return document.querySelector(selector);
}

/* make("td.wrong", "text", child): a tag with its classes. Children that are falsy are left out. */
function make(description, ...children) {
    const [tag, ...classes] = description.split(".");
    const made = document.createElement(tag);
    made.classList.add(...classes);
    made.append(...children.filter(Boolean));
    return made;
}

/* An element in the colour of an outcome, and with its sign. */
function signed(description, outcome, text = outcome) {
    const { sign, meaning } = OUTCOMES.get(outcome);
    return Object.assign(make(`${description}.chip.${outcome}`, make("b", sign), text),
        { title: `${outcome}: ${meaning}` });
}

function counted(count, noun) {
    return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/* The children of a <dl>, from pairs of a term and a value that may be missing. */
function definitions(pairs) {
    return pairs.filter(([, value]) => value)
        .flatMap(([term, value]) => [make("dt", term), make("dd", value)]);
}

/* Text with a button that copies it. Where the page may not, the text is left selected. */
function copyable(text) {
    const shown = make("pre", text), button = make("button", "Copy");
    const say = word => {
        button.textContent = word;
        setTimeout(() => { button.textContent = "Copy"; }, 2000);
    };
    button.setAttribute("aria-live", "polite");
    button.onclick = async () => {
        try {
            await navigator.clipboard.writeText(text);
            say("Copied");
        } catch {
            getSelection().selectAllChildren(shown);
            say(document.execCommand("copy") ? "Copied" : "Selected");
        }
    };
    return make("div.copyable", shown, button);
}

function rerunView(command, exports) {
    return command && make("div", copyable(command), exports && make("p.hint",
        "No report holds the values in the target's command, so first: ", make("code", exports)));
}
