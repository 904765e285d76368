/* eslint-disable */
// Written by Skillkiln. It holds a session to the run that it started, and keeps a run's gates for the user.
// engine/run/program.ts
/** Whoever does a step's work, or a role's. */
const workersOf = ({ steps }) => Object.values(steps).flatMap((step) => step.kind === "discussion" ? step.roles : step.kind === "agent" ? step : []);
const nameOf = ({ label, number }) => `${label} (step ${number})`;
/** Puts 2 before 2.1, and that before 10. */
function byStepNumber(a, b) {
	const others = b.split(".");
	return a.split(".").reduce((sofar, part, index) => sofar || Number(part) - Number(others[index] ?? 0), 0) || a.length - b.length;
}
// engine/run/text.ts
const paragraphs = (...parts) => parts.filter(Boolean).join("\n\n");
const singleLine = (text) => text.trim().replace(/\s*[\n\r]\s*/g, " ");
const listOf = (items) => items.map((item) => `- ${singleLine(item)}`).join("\n");
/** Text as it is and any other value as JSON, in a fence that nothing inside can close. */
function fence(value) {
	const isText = typeof value === "string";
	const body = isText ? value : JSON.stringify(value, void 0, 2);
	const marks = "`".repeat((body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
	return `${marks}${isText ? "text" : "json"}\n${body}\n${marks}`;
}
// engine/drivers/guard-commands.ts
/** The commands that say what is due. */
const STEPS = /* @__PURE__ */ new Set([
	"start",
	"next",
	"submit",
	"answer",
	"save"
]);
const SCRIPT = /(?<=")[^"\n]*\brun\.mjs(?=")|(?<=')[^'\n]*\brun\.mjs(?=')|[^\s"'=]*\brun\.mjs/;
/** A reply starts with the run's id. If its start was cut off, the path of a brief has the id too. */
const RUN_IN_OUTPUT = /"run\\*":\s*\\*"([\w-]+)|\.skillkiln-runs[\\/]+([\w-]+)/;
const wordsOf = (command) => command.replace(/["']|\\\r?\n/g, "").split(/[\s;&|<>]+/);
const isVariable = (word = "") => /^[$`%]/.test(word);
/** The run that a command has stepped, and the path by which it called run.mjs. */
function stepIn(command, output) {
	if (!command.includes("run.mjs")) return void 0;
	const words = wordsOf(command);
	const callsScript = (word = "") => word.endsWith("run.mjs") || isVariable(word);
	const at = words.findIndex((word, index) => STEPS.has(word) && callsScript(words[index - 1]));
	if (at < 0) return void 0;
	const [, inReply, inPath] = RUN_IN_OUTPUT.exec(output) ?? [];
	const run = inReply ?? inPath ?? words[at + 1] ?? "";
	const script = SCRIPT.exec(command)?.[0].replace(/^node\s+/, "");
	return script && /^\w[\w-]*$/.test(run) ? {
		run,
		script
	} : void 0;
}
/** The ticket of each `answer` that may be for this run. It is undefined where a variable stands for it. */
function answersIn(command, run) {
	const words = wordsOf(command);
	const mayBeOurs = command.includes("run.mjs") || command.includes(run);
	return words.flatMap((word, index) => {
		const [id, ticket] = words.slice(index + 1, index + 3);
		if (word !== "answer" || !(id === run || mayBeOurs && isVariable(id))) return [];
		return [isVariable(id) || isVariable(ticket) ? void 0 : ticket];
	});
}
// engine/drivers/held-files.ts
/** What Windows answers while another program has the file open, or a file inside the folder. */
const REFUSALS = /* @__PURE__ */ new Set([
	"EPERM",
	"EBUSY",
	"EACCES"
]);
/** Less than the age at which a run's lock is taken for stale. */
const LONGEST_WAIT_MS = 3e3;
function pause(milliseconds) {
	Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}
/**
* On Windows, a virus scanner or an indexer opens each new file for a moment, and meanwhile it cannot be renamed,
* replaced or removed. A lasting refusal has the same codes, so it is thrown when the wait is over.
*/
function retryWhileHeld(change) {
	for (let waited = 0, next = 5;; waited += next, next = Math.min(next * 2, 200)) try {
		return change();
	} catch (thrown) {
		if (!(process.platform === "win32" && REFUSALS.has(thrown.code ?? "")) || waited >= LONGEST_WAIT_MS) throw thrown;
		pause(next);
	}
}
// engine/drivers/node.ts
const fs = process.getBuiltinModule("node:fs");
const path = process.getBuiltinModule("node:path");
function readIfThere(file) {
	return fs.existsSync(file) ? fs.readFileSync(file, "utf8") : void 0;
}
/** A reader sees the old file or the new one, even if this process is killed. */
function writeWhole(file, content) {
	const temporary = `${file}.${process.pid}.tmp`;
	fs.writeFileSync(temporary, content);
	retryWhileHeld(() => fs.renameSync(temporary, file));
}
/** Windows' editors and shells put a byte order mark first. */
const decode = (bytes) => new TextDecoder().decode(bytes);
// engine/run/conditions.ts
function compare(left, operator, right) {
	if (left === right) return operator === "==" || operator === "<=" || operator === ">=";
	return operator === "!=" || operator.startsWith(left < right ? "<" : ">");
}
/** Evaluates a condition. If tests that `decide` leaves open could change the answer, yields the first of them. */
function evaluate(condition, decide) {
	if (condition.kind === "test") return decide(condition.test) ?? condition.test;
	const decisive = condition.kind === "or";
	let open;
	for (const part of condition.parts) {
		const value = evaluate(part, decide);
		if (typeof value !== "boolean") open ??= value;
		else if (condition.kind === "not") return !value;
		else if (value === decisive) return decisive;
	}
	return open ?? !decisive;
}
// engine/run/schema.ts
const DEEPEST = 100;
const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
function objectOf(properties = {}, required = Object.keys(properties)) {
	return {
		type: "object",
		properties,
		required,
		additionalProperties: false
	};
}
const resolved = (schema, root) => schema.$ref ? root.$defs[schema.$ref.slice(8)] : schema;
const kindOf = (value) => value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
/** The first way in which a value does not fit. `whole` is what the message calls the value. */
function faultOf(given, root, whole) {
	function check(value, part, path, depth) {
		const { type, enum: words, items, maxItems = 1e400, properties, required = [] } = resolved(part, root);
		const subject = path || whole;
		if (depth > DEEPEST) return `${whole} is nested more than ${DEEPEST} deep`;
		if (kindOf(value) !== type) return `${subject} must be of type ${type}, not ${kindOf(value)}`;
		if (type === "number" && !Number.isFinite(value)) return `${subject} must be a finite number`;
		if (words && !words.includes(value)) return `${subject} must be one of: ${words.join(", ")}`;
		if (Array.isArray(value)) {
			if (value.length > maxItems) return `${subject} has ${value.length} items, and may have ${maxItems} at most`;
			return firstOf(value, (item, index) => check(item, items, `${path}[${index}]`, depth + 1));
		}
		if (!isRecord(value)) return void 0;
		const lacking = required.find((name) => !Object.hasOwn(value, name));
		const extra = Object.keys(value).find((name) => !Object.hasOwn(properties, name));
		const keys = () => Object.keys(properties).join(", ") || "none";
		if (extra !== void 0) return `${subject} may not have "${extra}". Its keys are: ${keys()}`;
		if (lacking !== void 0) return `${subject} lacks "${lacking}"`;
		return firstOf(Object.keys(value), (name) => check(value[name], properties[name], path ? `${path}.${name}` : name, depth + 1));
	}
	return check(given, root, "", 0);
}
function firstOf(items, find) {
	return items.reduce((found, item, index) => found ?? find(item, index), void 0);
}
/** Calls `visit` with each record in a value, and with its schema. */
function eachRecord(value, part, root, visit) {
	if (typeof value !== "object" || value === null) return;
	const schema = resolved(part, root);
	if (!isRecord(value)) return void value.forEach((item) => eachRecord(item, schema.items, root, visit));
	visit(value, schema);
	for (const name of Object.keys(value)) eachRecord(value[name], schema.properties[name], root, visit);
}
function stageResultsIn(value, schema) {
	const found = [];
	eachRecord(value, schema, schema, (record, { title }) => title && found.push(record));
	return found;
}
const saysHalt = (value, schema) => stageResultsIn(value, schema).some(({ status }) => status === "halt");
/** Whether the value, or any member inside it, is absent. */
function isIncomplete(value, schema) {
	let lacks = value === void 0;
	eachRecord(value, schema, schema, (record, { required = [] }) => {
		lacks ||= required.some((name) => !Object.hasOwn(record, name));
	});
	return lacks;
}
// engine/run/state.ts
function memberAt(value, keys) {
	let part = value;
	for (const key of keys) {
		if (typeof part !== "object" || part === null) break;
		part = Object.hasOwn(part, key) ? part[key] : void 0;
	}
	return part;
}
/** A copy with one member replaced, or removed if `member` is undefined. */
function withMember(value, keys, member, depth = 0) {
	const key = keys[depth];
	if (key === void 0) return member;
	const inner = withMember(memberAt(value, [key]), keys, member, depth + 1);
	if (typeof key === "number") {
		const list = Array.isArray(value) ? value.slice() : [];
		list[key] = inner;
		return list;
	}
	if (value === void 0 && inner === void 0) return void 0;
	const record = {
		...isRecord(value) && value,
		[key]: inner
	};
	if (inner === void 0) delete record[key];
	return record;
}
/** The fields of the run, or those of one item of a map. */
var Scope = class {
	/** The positions of this item and of those around it, outermost first. */
	items;
	#cells;
	#fields;
	item;
	constructor(fields, given, cells, item) {
		this.#fields = fields;
		this.#cells = cells;
		this.item = item;
		this.items = item ? [...item.outer.items, item.index + 1] : [];
		for (const { name, default: initial } of fields) cells[`.${name}`] ??= {
			value: Object.hasOwn(given, name) ? given[name] : initial,
			writes: 0
		};
	}
	get values() {
		const all = Object.entries(this.#cells).map(([key, { value }]) => [key.slice(1), value]);
		return Object.fromEntries(all.filter(([, value]) => value !== void 0));
	}
	/** How often one of its own fields has been written. */
	writesOf(field) {
		return this.#cells[`.${field}`].writes;
	}
	read(path) {
		const { cell, keys } = this.#locate(path);
		const value = memberAt(cell.value, keys);
		return path.isLength && Array.isArray(value) ? value.length : value;
	}
	write(path, value) {
		const { cell, keys } = this.#locate(path);
		cell.value = withMember(cell.value, keys, value);
		cell.writes++;
	}
	/** Changes one of its own fields. That counts as no write, since the value came from the field's file. */
	edit(field, value) {
		this.#cells[`.${field}`].value = value;
	}
	/** Back to its default, or to having no value. A member of an item has no default. */
	clear(path) {
		const field = this.#owner(path.map).#fields.find(({ name }) => name === path.field);
		this.write(path, memberAt(field?.default, path.members));
	}
	#owner(map) {
		return this.item?.map.number === map ? this : this.item.outer.#owner(map);
	}
	#locate({ map, field, members }) {
		const scope = this.#owner(map);
		if (field !== void 0) return {
			cell: scope.#cells[`.${field}`] ?? { writes: 0 },
			keys: members
		};
		const { outer, map: step, index } = scope.item;
		const { cell, keys } = outer.#locate(step.over);
		return {
			cell,
			keys: keys.concat(index, members)
		};
	}
};
// engine/run/edits.ts
const isIn = (field, path) => path.map === void 0 && path.field === field;
/** The maps around a scope that are going through a list in this field. */
function mapsOver(field, { item }) {
	return item ? [...isIn(field, item.map.over) ? [item.map] : [], ...mapsOver(field, item.outer)] : [];
}
/** Why the run cannot take the value, if it cannot. `trial` is a full replay of the run, and is changed. */
function faultOfEdit({ state }, trial, field, value) {
	const present = memberAt(trial.scope.values, [field]);
	if (present === void 0) return `${field} has no value yet`;
	const schema = objectOf({ [field]: asCompleteAs([present], state.properties[field], state) });
	const misfit = faultOf({ [field]: value }, {
		...schema,
		$defs: state.$defs
	}, field);
	if (misfit) return misfit;
	const map = [...trial.lanes.due(), ...trial.lanes.waiting()].flatMap(({ visit }) => mapsOver(field, visit.scope)).find(({ over }) => !isSame(memberAt(present, over.members), memberAt(value, over.members)));
	if (map) return `${nameOf(map)} is going through ${map.over.name}, so that list cannot change now`;
	const decisions = decisionsOn(field, trial.visits);
	const before = decisions.map(outcomeOf$1);
	trial.edit(field, value);
	const undone = decisions.find((decision, index) => outcomeOf$1(decision) !== before[index]);
	return undone && `${nameOf(undone.visit.step)} has already gone by ${undone.path.name}, and would now decide otherwise`;
}
/** Records are the same in any order of their members. */
function isSame(a, b) {
	if (typeof a !== "object" || typeof b !== "object" || !a || !b) return a === b;
	const keys = Object.keys(a);
	return isRecord(a) === isRecord(b) && keys.length === Object.keys(b).length && keys.every((key) => isSame(memberAt(a, [key]), memberAt(b, [key])));
}
/** The schema, without requiring the members that these values still lack, since a later step fills those in. */
function asCompleteAs(values, part, root) {
	const schema = resolved(part, root);
	const { items, properties, required = [] } = schema;
	if (values.length === 0) return part;
	if (items) return {
		...schema,
		items: asCompleteAs(values.flat(), items, root)
	};
	if (!properties) return schema;
	const membersNamed = (name) => values.map((each) => memberAt(each, [name])).filter((member) => member !== void 0);
	const members = Object.entries(properties).map(([name, each]) => [name, asCompleteAs(membersNamed(name), each, root)]);
	return objectOf(Object.fromEntries(members), required.filter((name) => membersNamed(name).length === values.length));
}
/** The tests of a field that the run has made, but for those of values that a step has replaced since. */
function decisionsOn(field, visits) {
	const replaced = [];
	const stands = (path) => isIn(field, path) && !replaced.some(({ members }) => members.every((name, at) => name === path.members[at]));
	return visits.toReversed().flatMap((visit) => {
		const { step, result } = visit;
		const decisions = testsAt(step, visit).flatMap((test) => {
			const path = [test.subject, test.against].filter((side) => typeof side === "object").find(stands);
			return path ? {
				visit,
				test,
				path
			} : [];
		});
		if (result && "writes" in step) replaced.push(...step.writes.filter((path) => isIn(field, path)));
		return decisions;
	});
}
function testsAt(step, { to }) {
	const testsIn = (formula) => formula.kind === "test" ? [formula.test] : formula.parts.flatMap(testsIn);
	const tests = step.routes.slice(0, step.routes.findLastIndex((route) => route.to === to) + 1).flatMap(({ when }) => when ? testsIn(when) : []);
	if (step.kind === "map" && step.held === void 0) tests.push({
		subject: {
			...step.over,
			isLength: true
		},
		operator: "==",
		against: 0
	});
	return tests;
}
function outcomeOf$1({ visit: { scope }, test: { subject, operator, against } }) {
	const right = typeof against === "object" ? scope.read(against) : against;
	return compare(scope.read(subject), operator, right);
}
// engine/run/file-notes.ts
function withFileNote({ fields }, path, noteOn) {
	const { name, file } = fields.find((field) => isIn(field.name, path)) ?? {};
	if (name === void 0 || file === void 0) return path.note;
	return `${path.note ?? ""} ${noteOn(name, file)}`.trim();
}
function noteForWriter(program, path, { kind }) {
	const caution = kind === "outside" ? " It may have an earlier value, so ask the user before you go by it." : "";
	const noteOn = (file) => `The run itself saves it in the file ${file}. Do not write that file.${caution}`;
	return withFileNote(program, path, (_, file) => noteOn(file));
}
function noteForReader(program, path, ticket, isOwnFile) {
	return withFileNote(program, path, (name, file) => {
		if (!isOwnFile) return `Go by the value here, whatever the file ${file} holds. Do not write that file.`;
		if (!isOwnFile({
			name,
			file
		})) return `The file ${file} does not hold this run's value, so neither read nor write it.`;
		const { step, scope } = ticket.visit;
		const isReplaced = "writes" in step && step.writes.some((each) => isIn(name, each) && each.members.length === 0);
		return ticket.kind === "gate" && !isReplaced && mapsOver(name, scope).length === 0 ? `It is also in the file ${file}. The person may edit that before they answer, and then the file counts.` : `It is also in the file ${file}. Do not write that file.`;
	});
}
// engine/run/brief.ts
const STATUS_MEANINGS = [
	"`pass`: the work is done, and the stage saw that it works. Never a guess.",
	"`pass-with-gap`: the work is done, but some of it is unproven. Each entry of `gaps` says what, and what would prove it.",
	"`blocked`: the stage met an obstacle that it could not get past. This is a correct result; an unobserved pass is not.",
	"`halt`: going on would be wrong or unsafe."
];
const WITHOUT_VALUES = {
	block: "Wait until it is done. Answer `no` only if it never will be, which blocks the run.",
	skip: "If it is not done yet, do not wait: answer `no`, and the run goes on without its values.",
	"use-latest": "If it is not done yet, do not wait: answer `no`, and the run goes on with the earlier values."
};
function briefOf(program, ticket, options) {
	const { visit, part, fault } = ticket;
	const { step, scope, reads = [] } = visit;
	const work = "reads" in step && part?.kind !== "fetch" ? step : void 0;
	const noted = (read) => ({
		...read,
		note: noteForReader(program, read, ticket, options.isOwnFile)
	});
	const writes = !part || part.kind === "consolidation" ? work?.writes ?? [] : [];
	return `${paragraphs(`# ${singleLine(nameOf(step))} of the flow ${singleLine(program.name)}`, `Ticket: ${ticket.id}`, fault && `This is the second and last try. The first result was refused: ${singleLine(fault)}`, scope.item && `This is for item ${scope.item.index + 1} of \`${scope.item.map.over.name}\`.`, part?.text(), work && dutiesOf(work), program.isFlat && ticket.kind === "agent" && "Do the work yourself, and start no other agent. If you cannot finish, say what stopped you.", work?.task && `## Task\n\n${fence(work.task)}`, options.request && `## The user's request\n\n${fence(options.request)}`, work && work.reads.length > 0 && paragraphs("## Values", ...work.reads.map((read, index) => valueText(noted(read), reads[index]))), resultText(ticket, writes.map((path) => ({
		...path,
		note: noteForWriter(program, path, ticket)
	})), options))}\n`;
}
function dutiesOf(step) {
	return paragraphs(step.kind === "gate" && `A person must decide this. Show them what is ready, and wait for their answer. Never answer for them, and take no action that they have not asked for. If they will give no answer, decline the ticket, which blocks the run.\n\n${fence(step.action)}`, step.kind === "async" && `Someone outside the team does this step. Look for their values where each one lives, or else ask the user. ${WITHOUT_VALUES[step.policy]}`, step.checks && `You check the work of ${singleLine(step.checks.join(", "))}. Judge the work itself against its goal.`, step.holds && `Nothing else uses these until you are done: ${singleLine(step.holds.join(", "))}.`);
}
function valueText({ name, note, outside, schema, hidesReasons }, value) {
	const hidden = new Set(hidesReasons ? stageResultsIn(value, schema) : []);
	function withoutReasons(key, member) {
		return key === "reason" && hidden.has(this) ? void 0 : member;
	}
	return paragraphs(`### ${singleLine(name)}`, note, outside && `Fetch its present value from: ${outside}${value === void 0 ? "" : "\n\nThe last that the run knows is below."}`, value === void 0 ? !outside && "It has no value." : fence(hidden.size > 0 ? JSON.parse(JSON.stringify(value, withoutReasons)) : value), value !== void 0 && isIncomplete(value, schema) && "Some of its members have no value yet.");
}
function resultText({ kind, schema }, writes, { howToReturn }) {
	if (kind === "gate" && writes.length === 0) return false;
	const notes = writes.flatMap(({ name, note, outside }) => {
		const store = outside && (kind === "outside" ? `It lives at: ${outside}` : `Store it there too, or say that you could not: ${outside}`);
		return note || store ? `\`${name}\`: ${[note, store].filter(Boolean).join(" ")}` : [];
	});
	const json = JSON.stringify(schema);
	return paragraphs("## Result", `The result is one JSON object that fits this schema. Never make up a value.${kind === "agent" && howToReturn ? ` ${howToReturn}` : ""}`, `\`\`\`json\n${json}\n\`\`\``, listOf(notes), json.includes("\"title\":\"StageResult\"") && `Return a \`StageResult\` even if the work failed. Its \`reason\` says why it has its \`status\`:\n\n${listOf(STATUS_MEANINGS)}`);
}
// engine/run/report.ts
const resultsOf = ({ step, result }) => "schema" in step ? stageResultsIn(result, step.schema) : [];
function outcomeOf(visit) {
	const { step, result, failure, objections } = visit;
	if (step.held !== void 0) return "held";
	if (!result) return failure ?? "stopped";
	if (step.kind === "discussion") return objections ? "no agreement" : "agreed";
	if (step.kind === "gate") return step.writes.length > 0 ? "answered" : "approved";
	return [...new Set(resultsOf(visit).map(({ status }) => status))].join(", ") || "done";
}
function reportOf({ steps, agentCap }, visits, ending) {
	const ran = visits.filter(({ hasRun }) => hasRun);
	const reached = new Set(ran.map(({ step }) => step.number));
	const all = Object.values(steps).sort((a, b) => byStepNumber(a.number, b.number));
	const held = all.filter((step) => step.held !== void 0);
	const isHeld = (number) => held.some((step) => `${number}.`.startsWith(`${step.number}.`));
	const unreached = all.filter((step) => "schema" in step && !reached.has(step.number) && !isHeld(step.number));
	return {
		...ending,
		agentCap,
		steps: ran.map((visit) => ({
			ticket: visit.id,
			step: visit.step.label,
			number: visit.step.number,
			outcome: outcomeOf(visit),
			reason: resultsOf(visit).flatMap(({ status, reason }) => status === "blocked" || status === "halt" ? reason ?? [] : []).join("; ") || void 0
		})),
		gaps: ran.flatMap((visit) => [
			...resultsOf(visit).flatMap(({ gaps }) => gaps ?? []),
			...visit.objections ?? [],
			...visit.leftOut ?? []
		].map((gap) => ({
			ticket: visit.id,
			gap
		}))),
		held: held.map((step) => ({
			step: nameOf(step),
			reason: step.held
		})),
		notReached: unreached.map(nameOf)
	};
}
// engine/run/lanes.ts
function* ask(ticket) {
	return yield ticket;
}
function* atOnce(starters) {
	return yield starters;
}
var Thread = class {
	work;
	order;
	outer;
	ticket;
	/** How many of its inner lanes are not over, and whether all that are reached their ends. */
	open = 0;
	allEnded = true;
	constructor(start, order, outer) {
		this.order = order;
		this.outer = outer;
		this.work = start(this);
	}
};
function isBefore({ order: a }, { order: b }) {
	const depth = a.findIndex((position, index) => position !== b[index]);
	return a[depth] < b[depth];
}
var Lanes = class {
	/** Whether the run's own list reached its end. Undefined while the run goes on. */
	hasEnded;
	/** How many tickets of agents have come due. */
	agents = 0;
	#due = /* @__PURE__ */ new Map();
	/** Those whose tickets have no room yet. The earliest lane goes first. */
	#waiting = [];
	#mostAtOnce;
	/** Once this is set, only the lane in it starts any step. */
	#stop;
	constructor(mostAtOnce) {
		this.#mostAtOnce = mostAtOnce;
	}
	start(starter, checkpoint) {
		this.#resume(new Thread(starter, []));
		if (!checkpoint) return this.#admit();
		const due = new Set(checkpoint.due);
		for (const thread of this.#waiting) if (due.has(thread.ticket.id)) this.#due.set(thread.ticket.id, thread);
		this.#waiting = this.#waiting.filter(({ ticket }) => !due.has(ticket.id));
		this.agents = checkpoint.agents;
	}
	/** Whether every lane stands at the start of a step, so that starting that step afresh would bring it here again. */
	isBetweenSteps() {
		const isUntouched = ({ ticket }) => !ticket.part && !ticket.fault;
		return !this.#stop && this.hasEnded === void 0 && [...this.#due.values(), ...this.#waiting].every(isUntouched);
	}
	/** In the order of their lanes. */
	due() {
		return [...this.#due.values()].sort((a, b) => isBefore(a, b) ? -1 : 1).map(({ ticket }) => ticket);
	}
	/** Those that have no room yet. */
	waiting() {
		return this.#waiting.map(({ ticket }) => ticket);
	}
	find(id) {
		return this.#due.get(id)?.ticket;
	}
	settle(id, outcome) {
		const thread = this.#due.get(id);
		this.#due.delete(id);
		this.#resume(thread, outcome);
		if (this.#stop) this.#withdraw(({ kind }) => kind === "gate" || kind === "outside");
		this.#admit();
	}
	isFree(lane) {
		return !this.#stop || lane !== void 0 && (lane === this.#stop.free || this.isFree(lane.outer));
	}
	/** No lane starts a further step, but for this one and those inside it. */
	stopAllBut(free) {
		this.#stop = { free };
	}
	/** Ends the run without waiting for anyone. */
	abandon() {
		this.stopAllBut();
		this.#withdraw(() => true);
		this.hasEnded = false;
	}
	#withdraw(evenIfDue) {
		const stopped = [...this.#due.values()].filter((each) => !this.isFree(each) && evenIfDue(each.ticket));
		for (const { ticket } of stopped) this.#due.delete(ticket.id);
		const unstarted = this.#waiting.filter((each) => !this.isFree(each));
		this.#waiting = this.#waiting.filter((each) => this.isFree(each));
		for (const thread of [...stopped, ...unstarted]) this.#resume(thread);
	}
	#admit() {
		while (this.#waiting.length > 0 && this.#due.size < this.#mostAtOnce) {
			const thread = this.#waiting.shift();
			this.#due.set(thread.ticket.id, thread);
			if (thread.ticket.kind === "agent") this.agents++;
		}
	}
	#resume(thread, outcome) {
		let next = thread.work.next(outcome);
		while (!next.done && Array.isArray(next.value)) {
			thread.open = next.value.length + 1;
			thread.allEnded = true;
			next.value.forEach((start, index) => this.#resume(new Thread(start, [...thread.order, index], thread)));
			if (--thread.open > 0) return;
			next = thread.work.next(thread.allEnded);
		}
		if (!next.done) return this.#queue(thread, next.value);
		const { outer } = thread;
		if (!outer) return void (this.hasEnded = next.value);
		outer.allEnded &&= next.value;
		if (--outer.open === 0) this.#resume(outer, outer.allEnded);
	}
	#queue(thread, ticket) {
		thread.ticket = ticket;
		const last = this.#waiting.at(-1);
		if (!last || isBefore(last, thread)) this.#waiting.push(thread);
		else this.#waiting.splice(this.#waiting.findIndex((other) => isBefore(thread, other)), 0, thread);
	}
};
// engine/run/discussion.ts
const TEXTS = {
	type: "array",
	items: { type: "string" }
};
/** Sets the visit's `objections` unless the roles agree. `mayGoOn` says whether the run lets it start more work. */
function* discuss(visit, step, mayGoOn) {
	let { roles } = step;
	if (roles.some(({ triggers }) => triggers?.length)) {
		const outcome = yield* askFor(triageOf(visit, roles));
		if (!outcome || "failure" in outcome) return outcome;
		const signals = outcome.result.signals;
		roles = roles.filter(({ triggers }) => triggers?.some((trigger) => signals.includes(trigger)) ?? true);
	} else roles = roles.filter(({ triggers }) => !triggers);
	if (roles.length === 0) return { failure: "has no role that its signals select" };
	let said = [];
	let open = [];
	for (let round = 1; round <= step.mostRounds && (round <= Math.max(1, step.leastRounds) || open.length > 0); round++) {
		const turns = [];
		let failure;
		const starters = roles.map((role, index) => function* () {
			const outcome = mayGoOn() ? yield* askFor(turnOf(visit, step, role, round, said)) : void 0;
			if (outcome && "result" in outcome) turns[index] = {
				round,
				role: role.name,
				...outcome.result
			};
			else failure ??= outcome;
			return turns[index] !== void 0;
		});
		for (const together of step.takesTurns ? starters.map((each) => [each]) : [starters]) if (!(yield* atOnce(together))) return failure;
		said = [...said, ...turns];
		open = turns.flatMap(({ role, unmet, objections }) => [...objections, ...unmet.map((item) => `unmet: ${item}`)].map((text) => `${role}: ${text}`));
	}
	if (open.length > 0) visit.objections = open;
	if (open.length > 0 && !step.converged) return { failure: "ends without agreement" };
	if (step.writes.length === 0) return { result: {} };
	const outcome = mayGoOn() ? yield* askFor(consolidationOf(visit, step, said)) : void 0;
	if (!outcome || "failure" in outcome) return outcome;
	const { _gaps: leftOut, ...result } = outcome.result;
	visit.leftOut = leftOut;
	return { result };
}
function* askFor(ticket) {
	const outcome = yield* ask(ticket);
	if (outcome) ticket.visit.hasRun = true;
	return outcome;
}
function triageOf(visit, roles) {
	const text = () => paragraphs("Choose who takes part in a discussion. Return as `signals` each trigger below whose topic the task touches. A role takes part if any of its triggers is among them.", listOf(roles.map(({ name, description, triggers }) => `${name} (${triggers?.join(", ") ?? "always takes part"}): ${description}`)));
	const schema = objectOf({ signals: {
		type: "array",
		items: {
			type: "string",
			enum: [...new Set(roles.flatMap(({ triggers }) => triggers ?? []))]
		}
	} });
	return {
		id: `${visit.id}-triage`,
		kind: "self",
		visit,
		schema,
		part: {
			kind: "triage",
			text
		}
	};
}
function turnOf(visit, step, role, round, said) {
	const { name, agent, worktree, checklist } = role;
	const text = () => paragraphs(`You speak as ${name} in round ${round} of a discussion, which has ${step.mostRounds} at most. Give your own \`view\`, and answer the other roles. List under \`objections\` what must change, and under \`unmet\` each item of your checklist that is not met yet. Leave both empty only if you agree.`, !step.takesTurns && !worktree && "Other roles work at the same time, so change no file.", `Your checklist:\n\n${listOf(checklist)}`, said.length > 0 && `What was said in earlier rounds:\n\n${fence(said)}`);
	return {
		id: `${visit.id}-r${round}-${step.roles.indexOf(role) + 1}`,
		kind: agent ? "agent" : "self",
		visit,
		agent,
		worktree,
		schema: objectOf({
			view: { type: "string" },
			objections: TEXTS,
			unmet: TEXTS
		}),
		part: {
			kind: "turn",
			round,
			text
		}
	};
}
function consolidationOf(visit, { schema, mostCommands }, said) {
	const text = () => paragraphs(visit.objections ? "The roles did not agree. Merge what they did agree on, and list the open objections beside it or in the value that is meant for them. Never present this as agreement." : `The roles agree. Merge what they said into one result, of ${mostCommands} commands (things to do) at most. List what does not fit under \`_gaps\`.`, `What was said:\n\n${fence(said)}`);
	const capped = Object.entries(schema.properties).map(([name, value]) => [name, value.type === "array" && !visit.objections ? {
		...value,
		maxItems: mostCommands
	} : value]);
	return {
		id: `${visit.id}-result`,
		kind: "self",
		visit,
		schema: {
			...schema,
			properties: {
				...Object.fromEntries(capped),
				_gaps: TEXTS
			}
		},
		part: {
			kind: "consolidation",
			text
		}
	};
}
// engine/run/walk.ts
const MOST_STEPS = 1e5;
const TICKET_KINDS = {
	gate: "gate",
	async: "outside"
};
var Walk = class {
	lanes;
	scope;
	position;
	/** Those that are over, in that order. After a checkpoint, only the later ones. */
	visits = [];
	/** A step in a lane has said `halt`. */
	isHalted = false;
	isEndless = false;
	/** The first value that a condition or a map needed, and that it lacked. */
	missing;
	#steps;
	constructor(program, inputs, checkpoint) {
		this.#steps = program.steps;
		this.position = checkpoint?.position ?? {
			root: { at: program.start },
			visitCounts: {},
			begun: 0,
			over: 0
		};
		const { root } = this.position;
		this.scope = new Scope(program.fields, inputs, root.cells ??= {});
		this.lanes = new Lanes(program.mostAtOnce);
		this.lanes.start((lane) => this.#list(root, lane, this.scope), checkpoint);
	}
	/** Why the run is blocked. */
	get reason() {
		return this.position.reason;
	}
	/** Ends the run as blocked, even if its last result has just finished it. */
	stop(reason) {
		this.position.reason ??= reason;
		this.lanes.abandon();
	}
	/** A step whose ticket still waits for room has not started, so it gets the new value too. */
	edit(field, value) {
		this.scope.edit(field, value);
		for (const { visit, part } of this.lanes.waiting()) if (!part) visit.reads = visit.step.reads.map((path) => visit.scope.read(path));
	}
	*#list(frame, lane, scope) {
		while (frame.at !== "end" && frame.at !== "blocked") {
			const step = this.#steps[frame.at];
			const visit = {
				id: frame.visit ??= this.#nextVisit(step, scope),
				step,
				scope
			};
			if (this.position.begun > 1e5) {
				this.isEndless = true;
				return this.#block(visit, `comes after ${MOST_STEPS} steps, which is the most that a run may take`);
			}
			const isDone = step.held !== void 0 || (yield* this.#step(visit, frame, lane));
			if (this.lanes.isFree(lane)) visit.to = isDone ? yield* this.#route(visit, frame) : "blocked";
			this.visits.push(visit);
			this.position.over++;
			frame.at = this.lanes.isFree(lane) ? visit.to : "blocked";
			frame.visit = frame.inner = void 0;
		}
		return frame.at === "end";
	}
	#nextVisit({ number, label }, scope) {
		const { visitCounts } = this.position;
		const place = scope.item ? `${number}-i${scope.items.join(".")}` : number;
		this.position.begun++;
		visitCounts[place] = (visitCounts[place] ?? 0) + 1;
		return `${label.slice(0, 40).replace(/^\W+|[^\w-]+/g, "") || "step"}-${place}-v${visitCounts[place]}`;
	}
	#step(visit, frame, lane) {
		const { step, scope } = visit;
		if (step.kind === "map") return this.#map(visit, step, frame, lane);
		if (!("starts" in step)) return this.#work(visit, step, lane);
		frame.inner ??= step.starts.map((at) => ({ at }));
		if (step.kind === "subflow") return this.#list(frame.inner[0], lane, scope);
		return this.#join(frame.inner, [...frame.inner.keys()], () => scope);
	}
	/** Runs some of a step's lists at once, each in a lane of its own. */
	*#join(lists, chosen, scopeOf) {
		yield* atOnce(chosen.filter((index) => typeof lists[index] !== "boolean").map((index) => (lane) => this.#lane(lists, index, lane, scopeOf(lists[index], index))));
		return chosen.every((index) => lists[index]);
	}
	*#lane(lists, index, lane, scope) {
		return lists[index] = yield* this.#list(lists[index], lane, scope);
	}
	*#work(visit, step, lane) {
		const { id, scope } = visit;
		const { schema } = step;
		visit.reads = step.reads.map((path) => scope.read(path));
		let outcome;
		if (step.kind === "discussion") outcome = yield* discuss(visit, step, () => this.lanes.isFree(lane));
		else if (step.kind !== "agent") outcome = yield* ask({
			id,
			kind: TICKET_KINDS[step.kind],
			visit,
			schema
		});
		else outcome = yield* ask({
			id,
			kind: step.agent ? "agent" : "self",
			visit,
			schema,
			agent: step.agent,
			worktree: step.worktree
		});
		if (!outcome) return false;
		visit.hasRun = true;
		if ("failure" in outcome) return this.#fail(visit, step, outcome.failure);
		const { result } = outcome;
		visit.result = result;
		for (const path of step.writes) scope.write(path, result[path.name]);
		if (step.kind === "discussion" && step.converged) scope.write(step.converged, !visit.objections);
		if (lane.outer && saysHalt(result, schema)) this.#halt(visit, lane);
		return true;
	}
	#fail(visit, step, failure) {
		visit.failure = failure;
		if (step.kind === "gate") this.lanes.stopAllBut();
		if (step.kind !== "async" || step.policy === "block") return this.#block(visit, failure);
		if (step.policy === "skip") for (const path of step.writes) visit.scope.clear(path);
		return true;
	}
	#halt({ step }, lane) {
		if (!this.isHalted) this.position.reason = `${nameOf(step)} says halt`;
		this.isHalted = true;
		if (this.lanes.isFree(lane)) this.lanes.stopAllBut(lane);
	}
	*#map(visit, map, frame, lane) {
		const items = frame.inner ??= yield* this.#itemsOf(visit, map, lane);
		if (!items) return false;
		const scopeOf = (item, index) => new Scope(map.fields, {}, item.cells ??= {}, {
			outer: visit.scope,
			map,
			index
		});
		if (!map.isSerial) return yield* this.#join(items, [...items.keys()], scopeOf);
		for (const index of items.keys()) if (items[index] !== true && !((yield* this.#join(items, [index], scopeOf)) && this.lanes.isFree(lane))) return false;
		return true;
	}
	/** Undefined if the map cannot start. */
	*#itemsOf(visit, map, lane) {
		for (const fetch of map.fetches ?? []) {
			const fetched = yield* this.#fetch(visit, fetch, "list");
			if (fetched === void 0 || !this.lanes.isFree(lane)) return void 0;
			visit.scope.write(map.over, fetched);
		}
		const list = visit.scope.read(map.over);
		const { mostItems = 1e400 } = map;
		if (!Array.isArray(list)) this.#lack(visit, map.over);
		else if (list.length > mostItems) this.#block(visit, `has ${list.length} items, but max_items is ${mostItems}`);
		else return list.map(() => ({ at: map.start }));
	}
	*#route(visit, frame) {
		const { step, scope } = visit;
		const fetched = /* @__PURE__ */ new Map();
		const known = (path) => fetched.get(path.name) ?? scope.read(path) ?? void 0;
		const decide = ({ subject, operator, against }) => {
			const left = known(subject);
			const right = typeof against === "object" ? known(against) : against;
			return left === void 0 || right === void 0 ? void 0 : compare(left, operator, right);
		};
		for (const route of step.routes) {
			const key = route.max !== void 0 && `${step.number}/${step.routes.indexOf(route)}`;
			const uses = key && frame.taken?.[key] || 0;
			if (uses >= (route.max ?? 1e400)) continue;
			for (const fetch of route.fetches ?? []) {
				if (fetched.has(fetch.path.name)) continue;
				const value = yield* this.#fetch(visit, fetch, fetched.size + 1);
				if (value === void 0) return "blocked";
				fetched.set(fetch.path.name, value);
			}
			const outcome = !route.when || evaluate(route.when, decide);
			if (outcome === false) continue;
			if (outcome !== true) {
				this.#lack(visit, known(outcome.subject) === void 0 ? outcome.subject : outcome.against);
				return "blocked";
			}
			if (key) frame.taken = {
				...frame.taken,
				[key]: uses + 1
			};
			const isUnapproved = step.held !== void 0 && step.hasGate;
			if (route.to === "blocked") this.#block(visit, isUnapproved ? "is held, so nobody approves" : "routes to blocked");
			return route.to;
		}
		this.#block(visit, "has no branch that matches");
		return "blocked";
	}
	/** Has the orchestrator look up a value that lives outside the run. */
	*#fetch(visit, { path, schema }, suffix) {
		const text = () => `Look up the present value of \`${path.name}\`. Do not guess it. It lives at: ${path.outside}`;
		const outcome = yield* ask({
			id: `${visit.id}-fetch-${suffix}`,
			kind: "self",
			visit,
			schema,
			part: {
				kind: "fetch",
				text
			}
		});
		if (outcome && "result" in outcome) return outcome.result[path.name];
		if (outcome) this.#block(visit, `needs ${path.name}, which could not be fetched`);
	}
	#lack(visit, path) {
		this.missing ??= {
			visit,
			path
		};
		return this.#block(visit, `needs ${path.name}, which has no value`);
	}
	#block({ step }, why) {
		this.position.reason ??= `${nameOf(step)} ${why}`;
		return false;
	}
};
// engine/run/run.ts
/** The run will not do what it was asked. The message says why. */
var Refusal = class extends Error {};
const FAILURES = {
	agent: "returns nothing",
	self: "has no result",
	gate: "is refused",
	outside: "never delivers"
};
var Run = class Run {
	/** With the dropped stages held. */
	program;
	walk;
	/** The journal has an entry for a ticket that was not due. */
	hasStrayEntry = false;
	#start;
	#entries;
	/** Checks the inputs, and starts a run with them. */
	static start(program, inputs, options = {}) {
		const fault = faultOf(inputs, program.inputs, "The input");
		if (fault) throw new Refusal(fault);
		const { request, drop = [] } = options;
		if (!Array.isArray(drop) || request !== void 0 && typeof request !== "string") throw new Refusal("The request must be text, and the stages to drop a list");
		return new Run(program, {
			version: 1,
			inputs: copyOf(inputs),
			request,
			drop: [...new Set(drop)],
			entries: []
		});
	}
	/** Replays a journal, which is trusted. After a checkpoint, the report lacks the earlier visits. */
	constructor(program, { entries, ...start }, checkpoint) {
		if (program.version !== 1 || start.version !== 1) throw new Refusal("This run is in a newer format. Upgrade Skillkiln, and build the team again");
		this.program = without(program, start.drop ?? []);
		this.#start = start;
		const usable = checkpoint?.version === 1 && checkpoint.entries <= entries.length ? checkpoint : void 0;
		this.walk = new Walk(this.program, start.inputs, usable);
		this.#entries = entries.slice(0, usable?.entries ?? 0);
		for (const entry of entries.slice(this.#entries.length)) this.apply(entry);
	}
	/** Undefined in the middle of a step. It shares the run's own objects, so turn it into JSON at once. */
	checkpoint() {
		const { lanes, position } = this.walk;
		if (!lanes.isBetweenSteps()) return void 0;
		const due = lanes.due().map(({ id }) => id);
		return {
			version: 1,
			entries: this.#entries.length,
			position,
			due,
			agents: lanes.agents
		};
	}
	/** Save this to go on later. */
	get journal() {
		return {
			...this.#start,
			entries: this.#entries
		};
	}
	get state() {
		return this.walk.scope.values;
	}
	get status() {
		const { lanes, isHalted, scope } = this.walk;
		if (lanes.hasEnded !== false) return lanes.hasEnded ? "finished" : "running";
		return isHalted || saysHalt(scope.values, this.program.state) ? "halted" : "blocked";
	}
	/** Why it did not finish. */
	get reason() {
		return this.status === "running" ? void 0 : this.walk.reason;
	}
	due() {
		return this.walk.lanes.due().map((ticket) => ({
			...summaryOf(ticket),
			prompt: this.brief(ticket),
			schema: ticket.schema
		}));
	}
	brief(ticket, options) {
		return briefOf(this.program, ticket, {
			...options,
			request: this.#start.request
		});
	}
	report() {
		return reportOf(this.program, this.walk.visits, {
			status: this.status,
			reason: this.reason,
			agents: this.walk.lanes.agents
		});
	}
	/**
	* Takes the result of any ticket but a gate. One that does not fit is refused, and the second blocks the run.
	* `unreadable` says why no result could be made of what the agent gave.
	*/
	submit(id, result, unreadable) {
		const ticket = this.ticket(id);
		if (ticket.kind === "gate") throw new Refusal(`${id} is a gate, which only a person's answer settles`);
		const fault = unreadable ?? faultOf(result, ticket.schema, "The result");
		if (!fault) return this.apply({
			ticket: id,
			result: copyOf(result)
		});
		if (ticket.kind === "outside") throw new Refusal(fault);
		const next = ticket.fault ? "That was the second try, so the run is blocked" : "There is one more try";
		this.apply({
			ticket: id,
			malformed: fault
		});
		throw new Refusal(`${fault}. ${next}`);
	}
	/** Settles a gate. Without writes, the answer is true or false. With one, it is the value, and with more the result. */
	answer(id, answer) {
		const { kind, schema } = this.ticket(id);
		if (kind !== "gate") throw new Refusal(`${id} is no gate. Submit its result`);
		const [only, ...others] = Object.keys(schema.properties);
		if (only === void 0) {
			if (typeof answer !== "boolean") throw new Refusal("The answer must be yes or no");
			return answer ? this.apply({
				ticket: id,
				result: {}
			}) : this.decline(id);
		}
		const result = others.length > 0 || isRecord(answer) && !faultOf(answer, schema, "") ? answer : { [only]: answer };
		const fault = faultOf(result, schema, "The answer");
		if (fault) throw new Refusal(`${fault}. Ask again`);
		this.apply({
			ticket: id,
			result: copyOf(result)
		});
	}
	/** Says that a ticket will have no result: a person will not answer, values have not come, or an agent gave none. */
	decline(id, detail) {
		this.apply({
			ticket: id,
			failure: FAILURES[this.ticket(id).kind] + (detail ? `: ${detail}` : "")
		});
	}
	/** Takes a person's change to a field, for the steps that have not started. One that the run cannot take is refused. */
	edit(field, value) {
		if (this.status !== "running") throw new Refusal(`The run is ${this.status} already`);
		const fault = faultOfEdit(this.program, new Run(this.program, this.journal).walk, field, value);
		if (fault) throw new Refusal(fault);
		this.apply({
			edited: field,
			value: copyOf(value)
		});
	}
	/** Ends the run as blocked, without waiting for any ticket. */
	stop(reason) {
		if (this.status !== "running") throw new Refusal(`The run is ${this.status} already`);
		this.apply({ stop: reason });
	}
	/** The ticket, if it is due. */
	ticket(id) {
		const ticket = this.walk.lanes.find(id);
		if (ticket) return ticket;
		if (this.status !== "running") throw new Refusal(`The run is ${this.status}, so no ticket is due`);
		throw new Refusal(`The ticket ${id} is ${this.#entries.some((entry) => "ticket" in entry && entry.ticket === id) ? "settled already" : "not due"}`);
	}
	/** Adds an entry without checking its values. One for a ticket that is not due changes nothing. */
	apply(entry) {
		const { walk } = this;
		this.#entries.push(entry);
		if ("stop" in entry) return walk.stop(entry.stop);
		if ("edited" in entry) return walk.edit(entry.edited, entry.value);
		const ticket = walk.lanes.find(entry.ticket);
		if (!ticket) this.hasStrayEntry = true;
		else if (!("malformed" in entry)) walk.lanes.settle(ticket.id, entry);
		else if (ticket.fault) walk.lanes.settle(ticket.id, { failure: "returns a malformed result twice" });
		else ticket.fault = entry.malformed;
	}
};
function summaryOf({ id, kind, visit, agent, worktree }) {
	return {
		ticket: id,
		kind,
		step: visit.step.label,
		agent,
		worktree
	};
}
/** So that what the caller does with its object later cannot change the run. */
const copyOf = (value) => JSON.parse(JSON.stringify(value));
function without(program, labels) {
	if (labels.length === 0) return program;
	const unknown = labels.find((label) => !Object.values(program.steps).some((step) => step.label === label));
	if (unknown !== void 0) throw new Refusal(`The flow has no stage "${unknown}"`);
	const gated = Object.values(program.steps).find(({ label, hasGate }) => hasGate && labels.includes(label));
	if (gated) throw new Refusal(`${nameOf(gated)} ${gated.kind === "gate" ? "is a gate" : "has a gate inside it"}, and a run cannot drop a gate. To leave it out, the user can list it under \`held\` in the config or its local override, and build again`);
	const drop = program.drops.find((each) => each.labels.length === labels.length && labels.every((label) => each.labels.includes(label)));
	if (!drop) {
		const singles = program.drops.flatMap((each) => each.labels.length === 1 ? each.labels : []);
		throw new Refusal(`The flow was not proved sound without ${labels.join(" and ")}. Stages that can be dropped alone: ${singles.join(", ") || "none"}. To have another choice checked, hold those stages in the config and build again`);
	}
	const changed = Object.entries(drop.steps).map(([number, change]) => [number, {
		...program.steps[number],
		...change
	}]);
	return {
		...program,
		steps: {
			...program.steps,
			...Object.fromEntries(changed)
		}
	};
}
// engine/drivers/run-folder.ts
const RUNS_FOLDER = ".skillkiln-runs";
const JOURNAL = "journal.jsonl";
const PROGRAM = "program.json";
const CHECKPOINT = "checkpoint.json";
/** Replaying about this many entries costs as much as writing a checkpoint. */
const MOST_REPLAYED = 16;
/** A call takes milliseconds, so a lock this old is that of a killed one. Sandboxes hide processes, so a pid would not tell. */
const STALE_LOCK_MS = 5e3;
/** Each line starts with a line break, so one that a kill cut short stays apart from the next. */
const linesOf = (values) => values.map((value) => `\n${JSON.stringify(value)}`).join("");
function parsed(text) {
	try {
		return text && JSON.parse(text);
	} catch {
		return;
	}
}
/** One parse of all the lines is much quicker than one of each, so that is left for a journal that lacks some. */
function parseLines(text) {
	const whole = parsed(`[${text.replaceAll("\n", ",")}]`);
	if (whole) return {
		values: whole,
		lacksLines: false
	};
	const lines = text.trim().split("\n");
	const values = lines.flatMap((line) => parsed(`[${line}]`) ?? []);
	return {
		values,
		lacksLines: values.length < lines.length
	};
}
/** Oldest first. */
function runsIn(root) {
	const folder = path.join(root, RUNS_FOLDER);
	return (fs.existsSync(folder) ? fs.readdirSync(folder) : []).filter((name) => !name.startsWith(".") && fs.existsSync(path.join(folder, name, JOURNAL))).sort();
}
var RunFolder = class RunFolder {
	root;
	id;
	header;
	run;
	#saved;
	#checkpointed;
	/** `files` are further files for the run's folder, by name. Returns the run's id. */
	static create(root, program, { entries, ...start }, files) {
		const started = (/* @__PURE__ */ new Date()).toISOString();
		const id = started.replace(/[-:Z]/g, "").replace(/[T.]/g, "-") + Math.random().toString(36).slice(2, 5);
		const draft = path.join(root, RUNS_FOLDER, `.new-${id}`);
		fs.mkdirSync(draft, { recursive: true });
		fs.writeFileSync(path.join(root, RUNS_FOLDER, ".gitignore"), "*\n");
		const journal = linesOf([{
			...start,
			flow: program.name,
			started
		}, ...entries]).slice(1);
		for (const [name, text] of Object.entries({
			...files,
			[PROGRAM]: JSON.stringify(program),
			[JOURNAL]: journal
		})) fs.writeFileSync(path.join(draft, name), text);
		retryWhileHeld(() => fs.renameSync(draft, path.join(root, RUNS_FOLDER, id)));
		return id;
	}
	/** Opens a run while no other call can change it, nor any other run, since runs share the project's files. */
	static change(root, id, use) {
		const lock = path.join(folderOf(root, id), "..", ".lock");
		while (fs.mkdirSync(lock, { recursive: true }) === void 0) {
			const age = Date.now() - (fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
			if (Math.abs(age) > STALE_LOCK_MS) unlock(lock);
			else pause(10);
		}
		try {
			return use(new RunFolder(root, id, { fromCheckpoint: true }));
		} finally {
			unlock(lock);
		}
	}
	/** From a checkpoint it is quicker, but knows too little for a report. */
	constructor(root, id, { fromCheckpoint = false } = {}) {
		this.root = root;
		this.id = id;
		const folder = folderOf(root, id);
		const { values, lacksLines } = parseLines(fs.readFileSync(path.join(folder, JOURNAL), "utf8"));
		const [header, entries] = [values[0], values.slice(1)];
		const program = parsed(readIfThere(path.join(folder, PROGRAM)));
		const damage = () => new Refusal(`The files of the run ${id} are damaged`);
		if (!header?.inputs || !program) throw damage();
		this.header = header;
		const checkpoint = parsed(fromCheckpoint && !lacksLines ? readIfThere(this.file(CHECKPOINT)) : void 0);
		this.run = new Run(program, {
			...header,
			entries
		}, checkpoint);
		if (lacksLines && this.run.hasStrayEntry) throw damage();
		this.#checkpointed = checkpoint?.entries ?? 0;
		this.#saved = entries.length;
	}
	file(name) {
		return path.join(this.root, RUNS_FOLDER, this.id, name);
	}
	/** Adds the run's new entries to the journal. */
	save() {
		const { entries } = this.run.journal;
		if (entries.length > this.#saved) fs.appendFileSync(this.file(JOURNAL), linesOf(entries.slice(this.#saved)));
		this.#saved = entries.length;
	}
	/** Call it last, since the next call will not see the visits that it covers. */
	keepCheckpoint() {
		const checkpoint = this.#saved - this.#checkpointed > MOST_REPLAYED && this.run.checkpoint();
		if (checkpoint) writeWhole(this.file(CHECKPOINT), JSON.stringify(checkpoint));
	}
};
function folderOf(root, id) {
	const folder = path.join(root, RUNS_FOLDER, id);
	if (/^\w[\w-]*$/.test(id) && fs.existsSync(path.join(folder, JOURNAL))) return folder;
	throw new Refusal(`There is no run "${id}" in ${path.join(root, RUNS_FOLDER)}`);
}
function unlock(lock) {
	try {
		fs.rmdirSync(lock);
	} catch {}
}
// engine/drivers/guard.ts
/** Tools pass on the news of a background task as if the person had written it. */
const NOT_A_PERSONS = /^\s*<[\w-]*(?:notification|message|reminder)[\s>]/;
/** Claude Code finds an agent whatever the case and the punctuation. */
const folded = (name) => name.toLowerCase().replace(/[^\p{L}\p{N}:]/gu, "");
var Guard = class {
	#caller;
	#noteName;
	constructor(caller) {
		this.#caller = caller;
		this.#noteName = `session-${encodeURIComponent(caller.session)}.json`;
	}
	/** After a shell command. If that stepped a run, the session now takes part in it. */
	noteCommand(command, output) {
		const { agent, guard, folders } = this.#caller;
		const step = stepIn(command, output);
		const root = step && this.#roots().find((each) => fs.existsSync(path.join(each, ".skillkiln-runs", step.run)));
		if (!root) return;
		const script = folders.map((folder) => path.resolve(folder, step.script)).find(fs.existsSync) ?? step.script;
		RunFolder.change(root, step.run, (folder) => {
			const file = folder.file(this.#noteName);
			if (folder.run.status !== "running") return fs.rmSync(file, { force: true });
			const { leads = [], heard = [], starts = [] } = noteIn(file) ?? {};
			if (agent !== void 0 && !leads.includes(agent)) leads.push(agent);
			writeWhole(file, JSON.stringify({
				version: 1,
				guard,
				script,
				leads,
				heard,
				starts
			}));
		});
	}
	/** The person has seen what was due. They may also have cut an agent short, so each ticket can be started anew. */
	noteMessage(text) {
		if (this.#caller.agent !== void 0 || NOT_A_PERSONS.test(text)) return;
		this.#inOpenRuns(({ run }, note) => {
			note.heard = gatesOf(run).map(({ id }) => id);
			note.starts = [];
		});
	}
	noteCompaction() {
		this.#inOpenRuns((_, note) => {
			if (this.#leads(note)) note.isCompacted = true;
		});
	}
	/** Shows each run that the conversation may have lost to a compaction. */
	reminder() {
		return this.#inOpenRuns(({ id, run }, note) => {
			if (!note.isCompacted || !this.#leads(note)) return void 0;
			const call = `node "${note.script}"`;
			return `You are leading the run ${id} of the flow ${run.program.name}, which is still open. ${dueText(run)} Call \`${call} next ${id}\` for the briefs, do only what is due, and pass each result to \`${call} submit ${id} <ticket>\` on stdin. Wait for any agent that is still at work. A gate is the user's to answer.`;
		}).join("\n\n") || void 0;
	}
	/** Why this agent may not start now. If it may, its start is counted. */
	refusalToStart(name) {
		let isAllowed = false;
		const refusals = this.#inOpenRuns(({ id, run }, note) => {
			const agent = agentsOf(run).find((each) => folded(each) === folded(name));
			if (isAllowed || agent === void 0 || !this.#leads(note)) return void 0;
			const tickets = run.walk.lanes.due().filter((ticket) => ticket.agent === agent);
			if (tickets.length === 0) return `The run ${id} has no ticket due for ${agent}. ${dueText(run)}`;
			isAllowed = countStart(note, agent, tickets);
			return `${agent} was started already for each of its tickets in the run ${id}. Submit its result. If it gave none, submit \`null\`, and the ticket gets its second try.`;
		});
		return isAllowed ? void 0 : refusals[0];
	}
	/**
	* Why this command must wait for the person, if it answers a gate.
	* `takesMessage`: it need not wait if the person has written since the gate came due.
	*/
	needForApproval(command, takesMessage) {
		if (!command.includes("answer")) return void 0;
		return [...this.#inOpenRuns(({ id, run }, { heard }) => {
			return answersIn(command, id).map((named) => {
				const ticket = named === void 0 ? void 0 : run.walk.lanes.find(named);
				if (ticket && ticket.kind !== "gate") return void 0;
				const gates = gatesOf(run).filter((gate) => named === void 0 || gate === ticket);
				if (gates.length === 0) return `That gate of the run ${id} is not due. ${dueText(run)}`;
				const waiting = gates.find((gate) => !takesMessage || !heard.includes(gate.id));
				return waiting && gateText(waiting, takesMessage);
			}).find(Boolean);
		}), ...this.#strangersAnswers(command)][0];
	}
	/** Of a session that has not taken up a run, nothing says whether the person has seen its gate. */
	#strangersAnswers(command) {
		return this.#roots().flatMap((root) => runsIn(root).flatMap((id) => {
			const isTakenUp = () => fs.existsSync(path.join(root, RUNS_FOLDER, id, this.#noteName));
			const tickets = command.includes(id) && !isTakenUp() ? answersIn(command, id) : [];
			if (tickets.length === 0) return [];
			const { run } = new RunFolder(root, id, { fromCheckpoint: true });
			const mayBeGate = (named) => (run.walk.lanes.find(named ?? "")?.kind ?? "gate") === "gate";
			if (run.status !== "running" || !tickets.some(mayBeGate)) return [];
			return `This answers a gate of the run ${id}, which this session has not taken up. Call \`next ${id}\` alone first, and put the gate to the user.`;
		}));
	}
	/** An agent that only does a step may start what it likes, and needs no reminder. */
	#leads({ leads }) {
		return this.#caller.agent === void 0 || leads.includes(this.#caller.agent);
	}
	#roots() {
		const above = (folder) => folder === path.dirname(folder) ? [folder] : [folder, ...above(path.dirname(folder))];
		return [...new Set(this.#caller.folders.flatMap(above))].filter((root) => fs.existsSync(path.join(root, RUNS_FOLDER)));
	}
	/** Gives the texts that `use` returns, and saves what it changes in a note. Hooks run at once, so it holds the lock. */
	#inOpenRuns(use) {
		return this.#roots().flatMap((root) => fs.readdirSync(path.join(root, RUNS_FOLDER)).flatMap((id) => {
			const file = path.join(root, RUNS_FOLDER, id, this.#noteName);
			if (!fs.existsSync(file)) return [];
			return RunFolder.change(root, id, (folder) => {
				const note = noteIn(file);
				if (note?.guard !== this.#caller.guard || folder.run.status !== "running") return [];
				const before = JSON.stringify(note);
				const text = use(folder, note);
				if (JSON.stringify(note) !== before) writeWhole(file, JSON.stringify(note));
				return text ?? [];
			});
		}));
	}
};
function noteIn(file) {
	const note = JSON.parse(readIfThere(file) ?? "null");
	return note?.version === 1 ? note : void 0;
}
/** A hook cannot tell which ticket a start is for, so each try that comes due adds one start to its agent's count. */
function countStart(note, agent, tickets) {
	const starts = new Map(note.starts);
	const before = starts.get(agent) ?? {
		tries: [],
		left: 0
	};
	const tries = tickets.map(({ id, fault }) => fault ? `${id} again` : id);
	const left = Math.min(tries.length, before.left + tries.filter((each) => !before.tries.includes(each)).length);
	if (left > 0) note.starts = [...starts.set(agent, {
		tries,
		left: left - 1
	})];
	return left > 0;
}
const agentsOf = ({ program }) => workersOf(program).flatMap(({ agent }) => agent ?? []);
const gatesOf = (run) => run.walk.lanes.due().filter(({ kind }) => kind === "gate");
function dueText(run) {
	return `Due now: ${run.walk.lanes.due().map(({ id, kind, agent }) => `${id} (${agent ?? kind})`).join(", ")}.`;
}
function gateText({ visit: { step } }, takesMessage) {
	const gate = `the gate ${nameOf(step)}${step.kind === "gate" ? `: "${singleLine(step.action)}"` : ""}`;
	return takesMessage ? `Only the user can answer ${gate}. They have not written since it came due. Put it to them, end your turn, and wait for their message.` : `This answers ${gate}. Allow it only if the answer is your own.`;
}
// engine/drivers/guard-hooks.ts
const decision = (permissionDecision) => (permissionDecisionReason) => ({ hookSpecificOutput: {
	hookEventName: "PreToolUse",
	permissionDecision,
	permissionDecisionReason
} });
const AT_SESSION_START = {
	at: "compaction",
	as: (additionalContext) => ({ hookSpecificOutput: {
		hookEventName: "SessionStart",
		additionalContext
	} })
};
const DIALECTS = {
	claude: {
		general: "general-purpose",
		deny: decision("deny"),
		ask: decision("ask"),
		remind: AT_SESSION_START
	},
	codex: {
		general: "default",
		deny: decision("deny"),
		remind: AT_SESSION_START
	},
	gemini: {
		general: "generalist",
		deny: (reason) => ({
			decision: "deny",
			reason
		})
	},
	copilot: {
		general: "general-purpose",
		deny: (permissionDecisionReason) => ({
			permissionDecision: "deny",
			permissionDecisionReason
		}),
		remind: {
			at: "after",
			as: (additionalContext) => ({ additionalContext })
		}
	}
};
/** What the hook prints, if anything. */
function replyTo(event, { tool, moment, guard: name, env }) {
	const { general, deny, ask, remind } = DIALECTS[tool];
	const session = event.session_id ?? event.parentAgentId ?? event.sessionId;
	if (session === void 0) return void 0;
	const folders = [event.cwd, tool === "claude" && env.CLAUDE_PROJECT_DIR || event.cwd];
	const guard = new Guard({
		session,
		agent: event.agent_id ?? event.agentId,
		folders,
		guard: name
	});
	const { command, ...input } = event.tool_input ?? event.toolArgs ?? {};
	if (moment === "before" && command !== void 0) {
		const reason = guard.needForApproval(command, !ask || env.CLAUDE_CODE_SESSION_ATTENDED === "0");
		return reason === void 0 ? void 0 : (ask ?? deny)(reason);
	}
	if (moment === "before") {
		const agent = input.subagent_type ?? input.agent_type ?? input.agent_name ?? general;
		const reason = agent === general ? void 0 : guard.refusalToStart(agent);
		return reason === void 0 ? void 0 : deny(reason);
	}
	if (moment === "message") guard.noteMessage(event.prompt ?? "");
	else if (moment === "compaction") guard.noteCompaction();
	else if (command !== void 0) guard.noteCommand(command, JSON.stringify(event.tool_response ?? event.toolResult ?? ""));
	if (remind?.at !== moment) return void 0;
	const text = guard.reminder();
	return text === void 0 ? void 0 : remind.as(text);
}
// engine/drivers/guard-main.ts
const [tool, moment] = process.argv.slice(-2);
try {
	const reply = replyTo(JSON.parse(decode(fs.readFileSync(0))), {
		tool,
		moment,
		guard: import.meta.url,
		env: process.env
	});
	if (reply) fs.writeFileSync(1, JSON.stringify(reply));
} catch (thrown) {
	fs.writeFileSync(2, `Skillkiln could not check this against the run: ${thrown.message}\n`);
}
