/* The filters, the page and the open case live in the address, after its '#'. */
/* global make */
/* exported readAddress, writeAddress, link, caseLink */

function readAddress() {
    return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function addressOf(view) {
    return `#${new URLSearchParams(Object.entries(view).filter(([, value]) => value))}`;
}

/* For a change that the page already shows. `amends` adds no step for Back to undo. */
function writeAddress(view, amends) {
    if (addressOf(view) !== addressOf(readAddress()))
        history[amends ? "replaceState" : "pushState"](null, "", addressOf(view));
}

function link(view, description, ...children) {
    return Object.assign(make(description, ...children), { href: addressOf(view) });
}

function caseLink(reference, view) {
    return link({ ...view, id: reference.id, case: reference.case }, "a",
        make("code", reference.id), " ", make("bdi", reference.case));
}
