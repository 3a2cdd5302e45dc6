/* The report's data, arranged for the page. */
/* exported OUTCOMES, FAMILIES, Tally, withoutNumbers, readResults */

/* Worst first. Each has a sign, so that nothing depends on colour. */
const OUTCOMES = new Map([
    ["fail", { sign: "✗", meaning: "a step or check did not hold" }],
    ["stale", { sign: "↻", meaning: "a known failure that passes, or fails in another way" }],
    ["error", { sign: "!", meaning: "the target crashed, hung or broke the protocol" }],
    ["unsupported", { sign: "⊘", meaning: "the target could not do what the case asks" }],
    ["not-run", { sign: "…", meaning: "the case was not run" }],
    ["known", { sign: "≈", meaning: "failed as the list of known failures says" }],
    ["waived", { sign: "§", meaning: "did not pass, and a waiver excuses it" }],
    ["disputed", { sign: "?", meaning: "a mismatch where the specification has two readings" }],
    ["unobserved", { sign: "◐", meaning: "passed, but part of a trap went unseen" }],
    ["pass", { sign: "✓", meaning: "every step and check held" }],
    ["untested", { sign: "○", meaning: "no passing case executed it" }],
]);

const FAMILIES = new Map([
    ["alu", "Integer (ALU)"],
    ["agu", "Load and store (AGU)"],
    ["bru", "Branch (BRU)"],
    ["amo", "Atomic (AMO)"],
    ["fsu", "Floating point (FSU)"],
    ["sys", "System (SYS)"],
    ["commands", "Block commands"],
    ["vec", "Tile vector (VEC)"],
    ["sfu", "Tile special (SFU)"],
    ["tlsu", "Tile memory (TLSU)"],
    ["cube", "Tile matrix (CUBE)"],
    ["other", "Other subjects"],
]);

class Tally extends Map {
    add(outcome) {
        this.set(outcome, (this.get(outcome) || 0) + 1);
    }

    /* Pairs of an outcome and its count, worst first. */
    get ranked() {
        return [...OUTCOMES.keys()].filter(name => this.has(name))
            .map(name => [name, this.get(name)]);
    }

    get worst() {
        return this.size ? this.ranked[0][0] : "untested";
    }

    get total() {
        return [...this.values()].reduce((sum, count) => sum + count, 0);
    }
}

function outcomeOf(test) {
    return test.excuse || (test.status === "pass" && test.unseen ? "unobserved" : test.status);
}

/* Reports of format 1 say "r2 (a0)" for a0. */
function withoutNumbers(text) {
    return text && text.replace(/\br\d+ \((\w+)\)/g, "$1");
}

/* A case counts against the instruction that its cause names. One that is excused has no cause, and
 * counts against the instruction that its vector is about. */
function markInstructions(test, mnemonicNamed) {
    const { subjects } = test.vector;
    test.subjects = test.blamed ? [mnemonicNamed(test.blamed)] : subjects;
    const isExcused = test.outcome === "waived" || test.outcome === "known";
    if (test.blamed || (subjects.length === 1 && (isExcused || test.outcome === "fail"))) {
        test.subjects[0].tally.add(test.outcome);
        test.subjects[0].hasCases = true;
    }
}

function readVector(vector, mnemonicNamed) {
    vector.subjects = vector.mnemonics.map(name => mnemonicNamed(name.toUpperCase()));
    vector.credited = (vector.executed || []).map(mnemonicNamed);
    vector.credited.forEach(each => each.tally.add("pass"));
    [...vector.subjects, ...vector.credited].forEach(each => { each.hasCases = true; });
    return vector;
}

function readResults({ head, profile, obstacle, families, cases, steps }) {
    const mnemonics = new Map();
    const mnemonicNamed = name => {
        const family = Object.hasOwn(families, name) ? families[name] : "other";
        if (!mnemonics.has(name))
            mnemonics.set(name, { name, family, tally: new Tally() });
        return mnemonics.get(name);
    };
    Object.keys(families).forEach(mnemonicNamed);

    const causes = (head.causes || []).map((cause, at) =>
        ({ ...cause, number: `${at + 1}`, exports: head.before_rerun }));
    const sharedSteps = [];
    for (const text in steps)
        sharedSteps[steps[text]] = { text: text.includes(" (") ? withoutNumbers(text) : text };
    const byOutcome = new Map([...OUTCOMES.keys()].map(name => [name, []]));
    const tally = new Tally(), kinds = new Set();
    let vector;
    for (const test of cases) {
        vector = test.vector = test.vector ? readVector(test.vector, mnemonicNamed) : vector;
        test.outcome = outcomeOf(test);
        test.cause = causes[test.cause];
        if (test.cause && (!test.cause.example || (test.name === test.cause.smallest_failure.case &&
                vector.id === test.cause.smallest_failure.id)))
            test.cause.example = test;
        if (test.finding)
            test.finding.steps = (test.finding.steps || []).map(number => sharedSteps[number]);
        markInstructions(test, mnemonicNamed);
        tally.add(test.outcome);
        kinds.add(vector.kind);
        byOutcome.get(test.outcome).push(test);
    }
    return { head, profile, obstacle, mnemonics, tally, kinds,
        causes: causes.filter(cause => cause.example), cases: [].concat(...byOutcome.values()) };
}
