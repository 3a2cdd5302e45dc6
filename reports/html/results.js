/* The report's data, arranged for the page. */
/* exported OUTCOMES, FAMILIES, Tally, subjectName, readResults */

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
    ["unobserved", { sign: "◐", meaning: "passed, but a probe or part of a trap went unseen" }],
    ["pass", { sign: "✓", meaning: "every step and check held" }],
    ["untested", { sign: "○", meaning: "no vector in this run is about it" }],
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

const NO_MNEMONIC = "(none)";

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
    const passedInPart = test.status === "pass" && (test.unobserved || test.unseen);
    return test.excuse || (passedInPart ? "unobserved" : test.status);
}

/* What a step executes: "fadd.fs" is FADD, and "BSTART.VEC TADD, FP32" is TADD. */
function mnemonicsInStep(text, mnemonics) {
    const [, word = "", operand] = /^LINE \d+: EXEC (\S+) *(\w*)/.exec(text.toUpperCase()) || [];
    let name = word;
    while (name.includes(".") && !mnemonics.has(name))
        name = name.slice(0, name.lastIndexOf("."));
    const operation = word.slice("BSTART.".length).replace("MX", ".MX").replace(/\.+/g, "_");
    return (word.startsWith("BSTART.") ? [operation, operand, name] : [name])
        .map(each => mnemonics.get(each)).filter(Boolean);
}

/* A vector may be about a whole family. One of its failures counts against just the members that
 * it stepped, if that can be told. */
function subjectsOf({ vector: { subjects }, finding }) {
    if (!finding || subjects.length === 1 || finding.steps.some(step => step.isGap))
        return subjects;
    const stepped = new Set(finding.steps.flatMap(step => step.mnemonics));
    const reached = subjects.filter(subject => stepped.has(subject));
    return reached.length ? reached : subjects;
}

function subjectName({ vector, subjects }) {
    return vector.mnemonics.length ? subjects[0].name : vector.id;
}

function readResults({ head, profile, obstacle, families, cases, steps }) {
    const mnemonics = new Map();
    const mnemonicNamed = name => {
        if (!mnemonics.has(name))
            mnemonics.set(name, { name, family: families[name] || "other", tally: new Tally() });
        return mnemonics.get(name);
    };
    Object.keys(families).forEach(mnemonicNamed);

    const sharedSteps = Object.keys(steps).map(text => ({
        text,
        isGap: !text.startsWith("line "),
        mnemonics: mnemonicsInStep(text, mnemonics),
    }));
    const byOutcome = new Map([...OUTCOMES.keys()].map(name => [name, []]));
    const tally = new Tally();
    let vector;
    for (const test of cases) {
        if (test.vector) {
            vector = test.vector;
            const names = new Set(vector.mnemonics.map(name => name.toUpperCase()));
            vector.subjects = (names.size ? [...names] : [NO_MNEMONIC]).map(mnemonicNamed);
        }
        test.vector = vector;
        test.outcome = outcomeOf(test);
        if (test.finding)
            test.finding.steps = (test.finding.steps || []).map(number => sharedSteps[number]);
        test.subjects = subjectsOf(test);
        tally.add(test.outcome);
        test.subjects.forEach(subject => subject.tally.add(test.outcome));
        byOutcome.get(test.outcome).push(test);
    }
    const worstFirst = [].concat(...byOutcome.values());
    return { head, profile, obstacle, mnemonics, tally, cases: worstFirst };
}
