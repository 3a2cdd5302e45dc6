/* Groups the cases that block a pass. Each suggests some explanations, and gets the one that
 * accounts for most of the run. */
/* global FAMILIES, subjectName */
/* exported groupByCause */

/* An instruction is blamed for other vectors' failures only if this share of its own cases fail. */
const SUSPECT_SHARE = 0.25;
/* A symptom is a cause of its own only if this many subjects show it. */
const SYMPTOM_SPREAD = 3;
const SYMPTOM_WEIGHT = 0.5;

function bitsOf(text) {
    const digits = /^0x[0-9a-f]+( \([^)]*\))?$/.test(text) && text.split(" ")[0];
    return digits ? BigInt(digits) : null;
}

function valueSymptoms({ expected, observed }) {
    if (/unknown bits/.test(observed))
        return ["A value has unknown (x or z) bits"];
    const wanted = bitsOf(expected), got = bitsOf(observed);
    if (wanted === null || got === null)
        return [];
    const flipped = wanted ^ got;
    return [
        got === 0n && "A result is zero",
        (wanted - got) ** 2n === 1n && "A result is off by one",
        !(flipped & (flipped - 1n)) && `Only bit ${flipped.toString(2).length - 1} is wrong`,
        !(flipped & 0xffffffffn) && "Only the upper 32 bits are wrong",
    ].filter(Boolean);
}

function symptoms(finding) {
    const subject = finding.subject || "";
    if (subject === "trap")
        return [`Expected ${finding.expected}, observed ${finding.observed}`];
    if (finding.message.includes("must not change"))
        return ["A step that traps has an effect"];
    /* Nearly every case ends in one of these, so sharing one says nothing. */
    const holdsResults = /^(r\d|[tu]#|mem\d|tile@|shared@)/.test(subject);
    return valueSymptoms(finding).concat(holdsResults ? [] : `${subject.split("@")[0]} is wrong`);
}

/* The instruction of the step that decided, if that was an exec. */
function decidingInstruction({ steps }) {
    return steps.length ? steps[steps.length - 1].mnemonics[0] : undefined;
}

/* A scalar instruction answers for its own trap. A block's may show at any of its commands. */
function accused({ finding, subjects }) {
    const last = finding.subject === "trap" && decidingInstruction(finding);
    return last && last.family !== "commands" ? [last] : subjects;
}

/* For a case with no verdict, mostly the message without its operands and addresses. */
function plainCause(test) {
    if (test.outcome === "stale")
        return "The list of known failures is out of date";
    const refused = test.finding.message.startsWith("the target cannot step") &&
        decidingInstruction(test.finding);
    if (refused)
        return `The target lacks instructions: ${FAMILIES.get(refused.family)}`;
    const text = test.finding.message.replace(/( step [^\s:]+)[^:]*/, "$1")
        .replace(/@[^\s:]+/g, "").replace(/\br\d+ \(\w+\)/, "a GPR");
    return text.charAt(0).toUpperCase() + text.slice(1);
}

function remembering(compute) {
    const known = new Map();
    return key => (known.has(key) ? known : known.set(key, compute(key))).get(key);
}

function groupByCause({ cases }) {
    const candidates = [];
    const candidate = (title, weight, spread = 1) => {
        candidates.push({ title, weight, spread, cases: [], subjects: new Set() });
        return candidates[candidates.length - 1];
    };
    const failingShare = remembering(({ tally }) => (tally.get("fail") || 0) / (tally.total || 1));
    const plain = remembering(title => candidate(title, 1));
    const symptom = remembering(title => candidate(title, SYMPTOM_WEIGHT, SYMPTOM_SPREAD));
    const instruction = remembering(subject =>
        candidate(`${subject.name} misbehaves`, failingShare(subject)));
    const ownVector = remembering(vector => candidate(`${vector.id} fails`, 0));
    const isSuspect = subject => failingShare(subject) >= SUSPECT_SHARE;

    for (const test of cases.filter(each => each.blocks)) {
        const { vector, finding } = test;
        const suggested = test.outcome !== "fail" ? [plain(plainCause(test))] : [
            ...vector.mnemonics.length ? accused(test).map(instruction) : [ownVector(vector)],
            ...finding.steps.flatMap(step => step.mnemonics).filter(isSuspect).map(instruction),
            ...symptoms(finding).map(symptom),
        ];
        for (const each of new Set(suggested)) {
            each.cases.push(test);
            each.subjects.add(subjectName(test));
        }
    }

    const score = each => each.cases.length * each.weight;
    const causes = candidates.filter(each => each.subjects.size >= each.spread)
        .sort((one, other) => score(other) - score(one));
    for (const cause of causes) {
        cause.cases = cause.cases.filter(test => !test.cause);
        cause.cases.forEach(test => { test.cause = cause; });
    }
    const isFailure = cause => cause.cases[0].outcome === "fail";
    return causes.filter(cause => cause.cases.length).sort((one, other) =>
        isFailure(other) - isFailure(one) || other.cases.length - one.cases.length);
}
