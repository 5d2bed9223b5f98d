// Generated from src/service by `UPDATE_TYPES=1 cargo test --lib typescript`. Do not edit.

/**
 * Something that becomes an entry of the log.
 */
export type Action = {
/**
 * What is done.
 */
do: ActionKind,
/**
 * Where its dice come from.
 */
dice?: GivenDice,
/**
 * Whether the players are to know nothing of it.
 */
secret?: boolean,
/**
 * For each `ask` in turn.
 */
answers?: Array<boolean>,
/**
 * Once it has run, these count in their place: each answer that it has had, with the id of the
 * one who was asked, or with `None` if no question took it.
 */
answered?: Array<[string | null, boolean]>, };

/**
 * The things that can be done. Each is the command of its name in the manual.
 */
export type ActionKind = { "add": { name: string, stats: Array<[string, string]>, npc?: boolean, } } | { "set": { who: Who, values: Array<[string, string]>, } } | { "option": { values: Array<[string, string]>, } } | { "rename": { name: string, to: string, } } | { "remove": { who: Who, } } | { "roll": Call } | { "bonus": { who: Who, label: string, modifier: string, time?: string | null, } } | { "drop": { who: Who, label: string, } } | { "gain": Holding } | { "lose": Holding } | { "shuffle": { deck: string, } } | { "wait": { time: string | null, } } | { "reveal": { who: Who, what: string | null, } } | { "note": { text: string, } } | { "with": { parts: Array<string>, } } | { "without": { parts: Array<string>, } } | { "reload": { renamed?: Array<[string, string]>, } };

/**
 * A question about a condition.
 */
export type Aim = { kind: AimKind, condition: string,
/**
 * For a wait, its longest time.
 */
within: string, };

export type AimKind = "anyone" | "how_many" | "everyone" | "ends" | "ends_for_all";

/**
 * What a player rolled when they were asked.
 */
export type Answer = {
/**
 * As the question had it.
 */
character: string | null,
/**
 * As the question had it.
 */
dice: string,
/**
 * The total, or each face. With none, the dice are rolled for them.
 */
values: Array<number>, };

/**
 * What the form's choices are drawn from.
 */
export type AskingOffer = {
/**
 * Those that the call can give come first.
 */
conditions: Array<string>,
/**
 * Tests that can be given, each after its words.
 */
tests: Array<[string, string]>,
/**
 * The party of the campaign that is open.
 */
party: Array<string>, };

/**
 * An outcome, or a group of them.
 */
export type Bar = {
/**
 * What comes out.
 */
label: string,
/**
 * From 0 to 1, which the longest bar is.
 */
length: number,
/**
 * One for each heading.
 */
figures: Array<string>, };

/**
 * Something that the players still see, though a secret has changed or ended it.
 */
export type Belief = {
/**
 * `party` for one of the party's conditions.
 */
character: string,
/**
 * What the players see.
 */
label: string,
/**
 * What `reveal` knows it by.
 */
name: string, };

/**
 * The `calendar`.
 */
export type Calendar = {
/**
 * The expression that gives its text, as written.
 */
formula: string,
/**
 * As declared.
 */
name: string,
/**
 * The comment above it.
 */
description: string,
/**
 * The file's name.
 */
file: string,
/**
 * The line, from 1.
 */
line: number, };

/**
 * A check, table or dice, for some characters or for nobody.
 */
export type Call = {
/**
 * A name or an expression.
 */
what: string,
/**
 * Who rolls.
 */
who: Who,
/**
 * Parameters, and stats and options for this roll alone.
 */
values?: Array<[string, string]>,
/**
 * Modifiers for this roll alone.
 */
bonuses?: Array<string>,
/**
 * How many times, if more than once.
 */
times?: number, };

/**
 * What is asked of a character.
 */
export type CallAsk = { "kind": "dice", step: number, dice: string, needs_faces: boolean, } | { "kind": "question", step: number, words: string, usual: boolean, };

export type CallOverview = { number: number, line: string, parts: Array<CallPart>, is_ready: boolean, problem: string | null, };

export type CallPart = { name: string, replies: Array<Given>, asked: CallAsk | null,
/**
 * Whether what is asked goes to the character's phone.
 */
is_for_player: boolean,
/**
 * Whether the character's phone is listening. `None` if they have none.
 */
is_present: boolean | null, };

/**
 * A reply to what is asked.
 */
export type CallReply = "roll" | { "typed": string } | { "answer": boolean };

/**
 * What the GM does about a call. All but the first name the call that the GM saw.
 */
export type CallRequest = { "start": { campaign: string, command: Command, } } | { "reply": { call: number, part: number, step: number, reply: CallReply, } } | { "pass": { call: number, part: number, step: number, } } | { "roll_rest": { call: number, } } | { "resolve": { call: number, } } | { "cancel": { call: number, } };

/**
 * A check, table or rule.
 */
export type Callable = {
/**
 * What it takes.
 */
parameters: Array<Field>,
/**
 * What it gives. A single result may have an empty name.
 */
results: Array<Field>,
/**
 * Whether it is a `deck`, whose rows stay out once they are drawn.
 */
deck: boolean,
/**
 * As declared.
 */
name: string,
/**
 * The comment above it.
 */
description: string,
/**
 * The file's name.
 */
file: string,
/**
 * The line, from 1.
 */
line: number, };

/**
 * A condition or modifier on a player's card.
 */
export type CardItem = { label: string, remaining: string | null,
/**
 * Whether the party holds it as a whole.
 */
of_party: boolean,
/**
 * What the rules say on gaining it, or else its description.
 */
words: Array<string>,
/**
 * Such as "-2 morale to save".
 */
gives: Array<string>, };

/**
 * What an amendment took from one entry, and what it added.
 */
export type ChangedEntry = { number: number, was: Array<ShownEvent>, now: Array<ShownEvent>, };

export type CharacterOdds = { character: string | null, figures: Array<Figure>, };

/**
 * One character.
 */
export type CharacterStatus = {
/**
 * As it was first typed.
 */
name: string,
/**
 * Whether they are outside the party.
 */
npc?: boolean,
/**
 * Whether the players have yet to be told of them.
 */
secret?: boolean,
/**
 * What they hold of parts that are swapped out.
 */
asleep: Array<string>,
/**
 * The labels that the players still see, of what a secret has since changed or ended.
 */
believed?: Array<string>,
/**
 * Their own stats and the party's.
 */
stats: { [key in string]: Value },
/**
 * Their conditions, in the order gained.
 */
conditions: Array<Held>,
/**
 * The modifiers that the GM gave them.
 */
modifiers: Array<Held>, };

/**
 * A campaign to open; with `rules`, a new one.
 */
export type Choice = { name: string, rules?: Selection, };

/**
 * The campaigns that can be opened, and the rules that one can start from.
 */
export type Choices = { campaigns: Array<string>, rulesets: Array<Ruleset>, };

/**
 * What can be asked of a campaign.
 */
export type Command = { "act": Action } | "undo" | "redo" | { "amend": {
/**
 * Which entry.
 */
number: number,
/**
 * What becomes of it.
 */
correction: Correction, } } | { "status": Who } | { "log": {
/**
 * Only what concerns these characters, if any are named.
 */
names: Array<string>,
/**
 * Only so many entries from the end.
 */
last: number | null,
/**
 * Whether it is wanted as Markdown.
 */
markdown: boolean, } } | { "forecast": OddsQuery } | { "backup": string | null } | { "help": string | null } | "quit";

/**
 * A `command`, or else a `line` as it would be typed in `play`.
 */
export type CommandRequest = { campaign: string, command?: Command, line?: string,
/**
 * Makes it run once, however often it is sent.
 */
id?: string,
/**
 * It is refused unless the campaign still has this version.
 */
version?: string,
/**
 * What the players rolled, if the reply was that it needs their dice.
 */
answers?: Array<Answer>,
/**
 * The answers so far to the rules' questions. With a list, even an empty one, the response may
 * be that it needs one more. With none, each question gets its usual answer.
 */
choices?: Array<boolean>,
/**
 * Whether to leave each character's stats and conditions out of a roll's reply.
 */
brief?: boolean,
/**
 * Whether it is secret, if it is a command that can be.
 */
secret?: boolean,
/**
 * For `set`: the held condition whose fields its names are.
 */
fields_of?: Holding, };

/**
 * What came of a command.
 */
export type CommandResponse = {
/**
 * As `play --json` gives it.
 */
reply: unknown,
/**
 * Whether a request of this id had been carried out already. The rest is as it was then.
 */
repeated: boolean,
/**
 * The entry that it made.
 */
entry: ShownEntry | null,
/**
 * The entries that an amendment changed.
 */
changed: Array<ChangedEntry>,
/**
 * Nothing has changed yet: the request is to be sent again with these among its `answers`.
 */
needs: NeededDice | null,
/**
 * Nothing has changed yet: the request is to be sent again with one more of its `choices`.
 */
needs_answer: ShownQuestion | null,
/**
 * The answer to `odds` or `simulate`.
 */
odds: Array<CharacterOdds>,
/**
 * The answer to `status`, `log` or `help`, or the steps of `--explain`.
 */
text: string | null,
/**
 * The version that it left, unless it was `repeated`.
 */
version: string | null, unused_dice: Array<string>, undone: string | null, redone: string | null,
/**
 * How many more entries changed than are listed.
 */
more_changed: number,
/**
 * The copy that `backup` made.
 */
file: string | null, stopped: StoppedWait | null, };

export type Comparison = { title: string, same: boolean,
/**
 * Why the original has no odds.
 */
alone: string | null,
/**
 * The chance of what is given.
 */
given: Pair | null,
/**
 * An error that the rules can stop at, which what is given leaves out.
 */
failed: string | null, groups: Array<Group>, };

/**
 * A condition.
 */
export type Condition = {
/**
 * What it is gained with.
 */
fields: Array<Field>,
/**
 * Whether it has no `shown`, so that players do not see it.
 */
hidden: boolean,
/**
 * Whether it is a `party condition`.
 */
party: boolean,
/**
 * As declared.
 */
name: string,
/**
 * The comment above it.
 */
description: string,
/**
 * The file's name.
 */
file: string,
/**
 * The line, from 1.
 */
line: number, };

export type CopyRequest = { campaign: string, document: Document,
/**
 * Whether to leave out all that the players do not know.
 */
players: boolean, };

/**
 * What becomes of an amended entry.
 */
export type Correction = "strike" | { "values": Array<[string, string]> } | { "action": Action } | { "line": string } | { "words": Array<string> };

export type Cursor = { at: TextPosition, name: string, text: string, };

/**
 * The chance that something has happened by each time. Places across are from 0 to 1.
 */
export type Curve = {
/**
 * The corners of each line, as a place across and a chance.
 */
lines: Array<Array<[number, number]>>,
/**
 * Places across, with their times in words.
 */
ticks: Array<[number, string]>, };

/**
 * How much of a deck is left.
 */
export type DeckStatus = {
/**
 * As declared.
 */
name: string,
/**
 * How many rows can still come up.
 */
left: number,
/**
 * How many it has when it is shuffled.
 */
rows: number, };

export type Diagnostic = { severity: Severity, kind: ErrorKind, message: string, help: string | null, file: string | null, line: number | null, column: number | null };

/**
 * What `log --markdown`, `status --markdown` or `export` prints.
 */
export type Document = "log" | "status" | "export";

/**
 * A call as the page's form has it. The text may have changed since the form was drawn.
 */
export type DraftCall = { what: string, values: { [key in string]: string }, characters: Array<TrialCharacter>, name: string, text: string, };

export type Drawn = { panels: Array<Panel>, roll: TrialRoll | null, question: TrialQuestion | null, };

/**
 * A running timer.
 */
export type Due = {
/**
 * Whose it is; `party` for one of the party's conditions.
 */
character: string,
/**
 * The label of what it belongs to, or else its name.
 */
what: string,
/**
 * Whether that is hidden from players.
 */
hidden: boolean,
/**
 * Seconds from now.
 */
in_seconds: Value, };

/**
 * A file's name, and its text in the editor.
 */
export type Edited = { name: string, text: string, };

export type Empty = Record<symbol, never>;

/**
 * What sort of thing is wrong, for a program that must act on it.
 */
export type ErrorKind = "rules" | "usage" | "storage" | "not_found" | "exists" | "stale" | "forbidden" | "internal";

/**
 * Why a request failed, as it is sent.
 */
export type Failure = {
/**
 * The first error's message.
 */
error: string,
/**
 * The first error's kind.
 */
kind: ErrorKind, problems: Array<Problem>, };

/**
 * A parameter, a result or a condition's field.
 */
export type Field = {
/**
 * As declared.
 */
name: string,
/**
 * Its default as written, which may be dice or a formula.
 */
default: string | null,
/**
 * Whether it is a `per` field.
 */
per: boolean,
/**
 * As a rule file would spell it.
 */
type: string,
/**
 * `number`, `flag`, `text`, `time`, `dice`, `character`, `scale` or `choice`.
 */
kind: string,
/**
 * Each value of a flag, scale or choice, as it is typed.
 */
values: Array<string>,
/**
 * The lowest number, if there is one.
 */
min: number | null,
/**
 * The highest number, if there is one.
 */
max: number | null,
/**
 * Whether it may be `none`.
 */
optional: boolean, };

/**
 * One drawing, with its words.
 */
export type Figure = {
/**
 * Goes above it.
 */
title: string,
/**
 * Lines that go below it.
 */
notes: Array<string>,
/**
 * For a wait, its bars again over an even scale of time.
 */
curve?: Curve, } & ({ "kind": "bars",
/**
 * Of the columns of figures beside the bars.
 */
headings: Array<string>,
/**
 * From the top.
 */
bars: Array<Bar>, } | { "kind": "grid",
/**
 * Names what goes down, and what goes across.
 */
corner: string,
/**
 * From the left.
 */
columns: Array<string>,
/**
 * From the top.
 */
rows: Array<Row>, });

export type Finding = { problem: Diagnostic,
/**
 * `None` if it is in another file.
 */
range: [TextPosition, TextPosition] | null, fix: QuickFix | null, };

export type ForecastRequest = { campaign: string, call: Call, of?: Array<string>, holding?: Array<string>, simulate?: Sampling, };

/**
 * Names that no file has, for a campaign and a variant of some rules.
 */
export type FreeNames = { campaign: string, variant: string, };

/**
 * A reply that has been taken.
 */
export type Given = { "kind": "dice", dice: string,
/**
 * Each face, or only the total.
 */
values: Array<number>, total: number, is_typed: boolean, by_gm: boolean, } | { "kind": "answer", question: string, yes: boolean, by_gm: boolean, };

/**
 * Dice that the players rolled or are to be asked for, each spelled as for `--dice`.
 */
export type GivenDice = {
/**
 * By the name of the character whose they are.
 */
own?: { [key in string]: string },
/**
 * For whoever rolls next.
 */
shared?: string,
/**
 * The kinds of dice to ask for.
 */
ask?: Array<string>,
/**
 * For all other dice.
 */
seed?: number, };

export type GraphRequest = { what: string, values: { [key in string]: string }, characters: Array<TrialCharacter>, name: string, text: string, seed?: number,
/**
 * For each `ask` of the roll so far.
 */
answers: Array<boolean>, };

export type GridChance = { number: number, words: string, };

export type GridColumn = { name: string, is_key: boolean, is_text: boolean,
/**
 * The values of a flag, scale or choice.
 */
choices: Array<string>, };

/**
 * Rows and cells count from 0.
 */
export type GridEdit = { "do": "set", row: number | null, cell: number, text: string, } | { "do": "add", row: number, keys: Array<string>, } | { "do": "remove", row: number, } | { "do": "swap", row: number, };

export type GridEditRequest = { text: string, table: string, edit: GridEdit, };

export type GridFix = { title: string, edit: GridEdit, };

export type GridMark = { place: GridPlace, severity: Severity, message: string, help: string | null, fixes: Array<GridFix>, };

export type GridPlace = { "at": "table" } | { "at": "header", cell: number | null, } | { "at": "row", row: number, cell: number | null, } | { "at": "gap", row: number, };

export type GridRequest = { table: string,
/**
 * A row of the page that is wanted.
 */
row: number, name: string, text: string, };

export type GridRow = { cells: Array<string>,
/**
 * How many columns the first cell covers.
 */
first_span: number,
/**
 * The comments above it and beside it.
 */
notes: Array<string>, chance: GridChance | null, };

export type Grids = {
/**
 * The names of the file's tables and decks.
 */
tables: Array<string>,
/**
 * `None` if the one asked for is not among them.
 */
grid: TableGrid | null, };

/**
 * The outcomes of one thing counted.
 */
export type Group = { of: string, same: boolean, mean: Pair | null, median: Pair | null,
/**
 * Whether those leave out some outcomes that have no time.
 */
is_partial: boolean,
/**
 * For a wait, with a line for each of the two.
 */
curve: Curve | null, bars: Array<PairedBar>, };

/**
 * A held condition or modifier.
 */
export type Held = {
/**
 * The condition's declared name, or the name given to the modifier.
 */
name: string,
/**
 * Its label; `None` if it is hidden from players.
 */
shown: string | null,
/**
 * Whether it came of a secret command, and so is hidden from players in spite of its label.
 */
secret?: boolean,
/**
 * `None` if it lasts until it is lost.
 */
remaining_seconds: number | null,
/**
 * The same in a few words.
 */
remaining?: string,
/**
 * A condition's fields.
 */
fields: { [key in string]: Value }, };

/**
 * A condition to gain or lose.
 */
export type Holding = {
/**
 * For whom.
 */
who: Who,
/**
 * Its name or label, or all of it as written after `gain`.
 */
condition: string,
/**
 * Its fields, if `condition` is only a name.
 */
fields?: Array<[string, string]>,
/**
 * How long it lasts, if not its own time.
 */
time?: string, };

export type ImportRequest = {
/**
 * For the first table. If it is empty, the table's title is used.
 */
name: string, text: string,
/**
 * Read in place of `text`, if there are any.
 */
files?: Array<Upload>,
/**
 * The file that they are for.
 */
into: Edited | null, };

/**
 * What an import gives.
 */
export type Imported = {
/**
 * A whole rule file, formatted. It compiles.
 */
text: string,
/**
 * Its tables, in order.
 */
tables: Array<Summary>,
/**
 * What to check against the source, in the source's order.
 */
notes: Array<Note>, };

/**
 * Something that a call can be given a value for.
 */
export type Input = {
/**
 * As declared.
 */
name: string,
/**
 * Whether it has no default.
 */
required: boolean,
/**
 * Its default, or else a value that would do.
 */
usual: string,
/**
 * As a rule file would spell it.
 */
type: string,
/**
 * `number`, `flag`, `text`, `time`, `dice`, `character`, `scale` or `choice`.
 */
kind: string,
/**
 * Each value of a flag, scale or choice, as it is typed.
 */
values: Array<string>,
/**
 * The lowest number, if there is one.
 */
min: number | null,
/**
 * The highest number, if there is one.
 */
max: number | null,
/**
 * Whether it may be `none`.
 */
optional: boolean, };

/**
 * All that the form is drawn from.
 */
export type Inputs = { inputs: Array<Input>, what: string, characters: TrialCharacters,
/**
 * The names that can be called, under their headings.
 */
callables: { [key in string]: Array<string> },
/**
 * Things that could be counted.
 */
counts: Array<string>, offer: AskingOffer, };

/**
 * What the page has already, and how many entries it wants.
 */
export type KnownScreen = { stamp?: string, edition?: string, last: number,
/**
 * Only the entries that concern this character, if there is one of that name.
 */
about?: string, };

/**
 * One effect of a roll, in words.
 */
export type Line = {
/**
 * A sentence.
 */
text: string,
/**
 * Whether the rules said it in their own words.
 */
said?: boolean,
/**
 * Whether it tells only of a result or a shown condition, so that players may see it.
 */
public?: boolean, };

/**
 * What `amend` did to an entry.
 */
export type Mark = "amended" | "struck";

export type Named = { name: string, };

export type NamesRequest = {
/**
 * That of the rules.
 */
name: string,
/**
 * Rule files that are begun but not saved.
 */
unsaved: Array<string>, };

/**
 * Dice that a player is asked to roll.
 */
export type NeededDice = {
/**
 * `None` if they are rolled for nobody.
 */
character: string | null,
/**
 * Such as `5d6`.
 */
dice: string,
/**
 * What they are for; empty for the players.
 */
purpose: string,
/**
 * Whether each face is needed, and not only the total.
 */
needs_faces: boolean, };

export type NewVariant = { name: string, from: Selection, };

/**
 * An event's next run.
 */
export type NextEvent = {
/**
 * As declared.
 */
name: string,
/**
 * Seconds from now.
 */
in_seconds: Value, };

/**
 * Something that did not come across just as it was written.
 */
export type Note = {
/**
 * What was done.
 */
kind: NoteKind,
/**
 * The name of the source; empty if it has none.
 */
file: string,
/**
 * The line of the source, or the row of the sheet, from 1.
 */
line: number,
/**
 * The sheet, in a workbook.
 */
sheet: string | null,
/**
 * The same in a sentence.
 */
message: string, };

/**
 * What was done about something in the source.
 */
export type NoteKind = "repaired" | "check" | "left_out";

/**
 * A question for `odds` or `simulate`.
 */
export type OddsQuery = {
/**
 * What is rolled. Each character gets odds of their own.
 */
call: Call,
/**
 * Conditions to gain first.
 */
holding: Array<string>,
/**
 * What is counted at the end; with none, the result.
 */
of: Array<string>,
/**
 * Whether they roll in turn in one world, and so get one answer between them.
 */
together?: boolean,
/**
 * A test that time passes until.
 */
until?: string,
/**
 * The longest that it passes.
 */
within?: string,
/**
 * A test that the outcomes must meet.
 */
given?: string,
/**
 * A band of numbers of times, such as `1..5`.
 */
times_over?: string,
/**
 * A rule file or bundled ruleset to compare the campaign's rules with.
 */
variant?: string,
/**
 * How to simulate, unless the odds are to be exact.
 */
simulate: Sampling | null, };

export type OddsRequest = {
/**
 * An expression to count. With none, the result and all that the character is left with.
 */
of: string,
/**
 * What is asked in place of `of`.
 */
aim?: Aim,
/**
 * A test that the outcomes must meet.
 */
given?: string, times?: number,
/**
 * Whether it is asked of the open campaign's party, as they are now. The first character acts.
 */
in_campaign?: boolean,
/**
 * The rules to compare with. With none, the campaign's or else those that the file uses.
 */
against: string,
/**
 * For a sweep: names and their ranges, down and then across.
 */
axes?: Array<[string, string]>,
/**
 * For a sweep: what to map.
 */
layer?: string, what: string, values: { [key in string]: string }, characters: Array<TrialCharacter>, name: string, text: string, };

/**
 * What the rules in force let a GM roll, set, wait and swap.
 */
export type Offer = { outline: Outline, steps: Array<string>,
/**
 * The conditions that the party holds as a whole, which are gained and lost with no name.
 */
party_conditions: Array<string>,
/**
 * The checks that look at the party and never at whoever makes them, so are made once.
 */
party_checks: Array<string>, parts: Array<PartSwitch>, };

/**
 * A file's text, and which folder it is of.
 */
export type Opened = { name: string, text: string, folder: string, };

/**
 * The names of rule files that have changed since the campaign took them in, or are gone.
 */
export type Outdated = { changed: Array<string>, gone: Array<string>, };

/**
 * Everything that can be rolled, held or set, in the order loaded and with overrides applied.
 */
export type Outline = {
/**
 * The opening comment of the file that was asked for.
 */
description: string,
/**
 * What a GM calls at the table.
 */
checks: Array<Callable>,
/**
 * Look-ups and decks, which can be rolled too.
 */
tables: Array<Callable>,
/**
 * Steps that others call.
 */
rules: Array<Callable>,
/**
 * What a character can hold.
 */
conditions: Array<Condition>,
/**
 * Values of each character, or of the party.
 */
stats: Array<Variable>,
/**
 * Switches for the game.
 */
options: Array<Variable>,
/**
 * What happens as time passes.
 */
events: Array<OutlinedEvent>,
/**
 * What is shown beside the day and time.
 */
calendar: Calendar | null, };

/**
 * Something that runs at set times.
 */
export type OutlinedEvent = {
/**
 * The time between its runs.
 */
every_seconds: number,
/**
 * How far into each such period it runs.
 */
at_seconds: number,
/**
 * Both in words, such as `every 1 day at 18 hours`.
 */
schedule: string,
/**
 * As declared.
 */
name: string,
/**
 * The comment above it.
 */
description: string,
/**
 * The file's name.
 */
file: string,
/**
 * The line, from 1.
 */
line: number, };

/**
 * A declaration of the original, with the text that overrides it with itself.
 */
export type Overridable = { name: string, kind: string, description: string, text: string, };

/**
 * A chance or an amount under each of the two, and the change; as numbers and in words.
 */
export type Pair = { numbers: [number, number, number], words: [string, string, string], };

export type PairedBar = { label: string, chance: Pair, };

/**
 * The image of one [`Section`].
 */
export type Panel = {
/**
 * The section's name.
 */
name: string,
/**
 * Whether the roll that is marked came here.
 */
taken: boolean,
/**
 * A whole SVG document.
 */
svg: string, };

/**
 * A file that `--with` or `--without` can name.
 */
export type Part = {
/**
 * What to call it there.
 */
name: string,
/**
 * Its opening comment.
 */
description: string, };

export type PartSwitch = { on: boolean,
/**
 * What to call it there.
 */
name: string,
/**
 * Its opening comment.
 */
description: string, };

/**
 * A character's share of the call in progress.
 */
export type PhoneCall = { number: number, title: string,
/**
 * Their dice so far.
 */
thrown: Array<Given>, asked: CallAsk | null, };

export type PhoneChoice = { name: string, is_taken: boolean, };

/**
 * All that one phone is sent.
 */
export type PhoneView = { clock: string, party: Array<PhoneChoice>,
/**
 * Their character's name, once they have picked one.
 */
name: string | null, held: Array<CardItem>, call: PhoneCall | null,
/**
 * Oldest first.
 */
log: Array<ShownEntry>, };

/**
 * What a phone may ask. It acts as its own character, so a reply names none.
 */
export type PlayerRequest = { "sit": string } | { "reply": { call: number, step: number, reply: CallReply, } };

/**
 * Where the history stands.
 */
export type Position = {
/**
 * The command that `undo` would take back.
 */
undo: string | null,
/**
 * The command that `redo` would put back.
 */
redo: string | null, };

export type Problem = { remedy?: Remedy, } & Diagnostic;

export type QuickFix = { title: string, text: string, range: [TextPosition, TextPosition], };

/**
 * Given wherever a problem's `help` names a typed command, so that a page can speak of its own
 * controls instead.
 */
export type Remedy = { "do": "add_character" } | { "do": "remove_character" } | { "do": "choose_another_campaign" } | { "do": "choose_another_name" } | { "do": "make_writable" } | { "do": "look_again" } | { "do": "give_time" } | { "do": "wait_by_hand" } | { "do": "write_note" } | { "do": "end_condition" } | { "do": "change_value" } | { "do": "reveal" } | { "do": "shuffle", deck: string, } | { "do": "keep_part", part: string, } | { "do": "carry_over", names: Array<[string, string]>, };

export type RenameRequest = { name: string, to: string, };

/**
 * Each request's body and response, by its name.
 */
export type Requests = { players: [Empty, View | null], screen: [KnownScreen, ScreenUpdate | null], command: [CommandRequest, CommandResponse], forecast: [ForecastRequest, Array<CharacterOdds>], copy: [CopyRequest, string], choices: [Empty, Choices], choose: [Choice, string], keep: [SharedRules, string], "opening/form": [TrialCall, TrialForm], "opening/roll": [TrialRequest, TrialOutcome], "opening/odds": [TrialCall, Array<Figure>], "opening/sheet": [SheetRequest, Array<SheetBlock>], "opening/names": [NamesRequest, FreeNames], "opening/share": [Edited, SharedRules], "workshop/parts": [Named, Array<Part>], "workshop/start": [NewVariant, Opened], "workshop/open": [Named, Opened], "workshop/save": [SaveRequest, Saved], "workshop/campaign": [TakeRequest, Taken | null], "workshop/folder": [Empty, string], "workshop/rename": [RenameRequest, string], "workshop/delete": [Named, string], "workshop/grid": [GridRequest, Grids], "workshop/grid-edit": [GridEditRequest, TextEdit], "workshop/lint": [Edited, Array<Finding>], "workshop/complete": [Cursor, Array<Suggestion>], "workshop/format": [Edited, string], "workshop/import": [ImportRequest, Imported], "workshop/overrides": [Edited, Array<Overridable>], "workshop/odds": [OddsRequest, Comparison], "workshop/sweep": [OddsRequest, Swept], "workshop/inputs": [DraftCall, Inputs], "workshop/tests": [Edited, Array<TestReport>], "workshop/graph": [GraphRequest, Drawn], };

/**
 * A row of a grid.
 */
export type Row = {
/**
 * Its value.
 */
label: string,
/**
 * One for each column.
 */
spots: Array<Spot>, };

export type Ruleset = { name: string,
/**
 * `None` if it has mistakes.
 */
description: string | null, };

/**
 * How to simulate.
 */
export type Sampling = {
/**
 * How many trials; 100,000 if left out, or 10,000 for each cell of a sweep
 */
trials: number | null,
/**
 * How many threads; one for each core if left out
 */
threads: number | null,
/**
 * Get the same counts as an earlier run with this seed
 */
seed: number | null, };

export type SaveRequest = {
/**
 * The text as it was opened or last saved; none for a new file.
 */
known: string | null,
/**
 * The folder that it was opened in. Another may be served at the same address by now.
 */
folder?: string, name: string, text: string, };

export type Saved = {
/**
 * What the file has, if that is not what was known. Then nothing was saved.
 */
disk: string | null, };

/**
 * The GM's screen, less what the page has already.
 */
export type ScreenUpdate = {
/**
 * Differs whenever anything on the screen does.
 */
stamp: string,
/**
 * Differs whenever the offer does.
 */
edition: string, table: TableView | null, offer: Offer | null, };

/**
 * A character whom a phone has picked.
 */
export type Seat = { name: string, is_present: boolean, };

/**
 * Which rules to load.
 */
export type Selection = {
/**
 * A bundled ruleset's name, or the path of a `.rule` file.
 */
rules: string,
/**
 * Parts to load as well.
 */
with: Array<string>,
/**
 * Parts to leave out.
 */
without: Array<string>, };

/**
 * Whether a problem stops the rules from running.
 */
export type Severity = "error" | "warning";

/**
 * A rule file, and then each file that it uses, apart from the bundled ones.
 */
export type SharedRules = { files: Array<Edited>, };

/**
 * How sharing stands after a request.
 */
export type Sharing = {
/**
 * `None` while it is off.
 */
link: string | null,
/**
 * The link's QR code, as SVG.
 */
code: string | null,
/**
 * Those that it could be started on, the usual one first.
 */
addresses: Array<string>,
/**
 * If the request has resolved a call.
 */
response: CommandResponse | null, seats: Array<Seat>,
/**
 * How many phones have yet to pick a character.
 */
choosing: number, quotes_own: boolean, passes_questions: boolean, call: CallOverview | null, };

/**
 * The body of `POST /api/phones`.
 */
export type SharingRequest = "look" | { "start": string } | "stop" | "change_key" | { "free": string } | { "quote_own": boolean } | { "pass_questions": boolean } | { "call": CallRequest };

export type SheetBlock = { "kind": "heading", level: number, text: string, } | { "kind": "paragraph", text: string, } | { "kind": "grid", headings: Array<string>, rows: Array<Array<string>>, };

export type SheetRequest = { rules: Tried, };

/**
 * An entry of the log, with its times in words.
 */
export type ShownEntry = { number: number, clock: string, command: string, mark: Mark | null, note: string | null, events: Array<ShownEvent>,
/**
 * What was done. Only the GM's log has it.
 */
action?: Action, };

export type ShownEvent = {
/**
 * When, if not at its entry's start.
 */
clock: string | null,
/**
 * The name and the outcome that its result is made of.
 */
rolled?: [string, string],
/**
 * When.
 */
clock_seconds: number,
/**
 * What the rules' `calendar` said then, if time has passed since the command was given.
 */
date?: string,
/**
 * To whom.
 */
character?: string,
/**
 * What was rolled, and its result.
 */
result?: Line,
/**
 * What was gained, kept, changed or said.
 */
effects?: Array<Line>,
/**
 * The dice, in a few words.
 */
dice?: string,
/**
 * The dice, modifiers, sums and rows that led there.
 */
why?: Array<string>, };

export type ShownQuestion = {
/**
 * When, if it is asked later in a wait.
 */
clock: string | null,
/**
 * Its words.
 */
question: string,
/**
 * The answer that it gets if nobody is asked.
 */
usual: boolean,
/**
 * Who is acting; `None` in an event, or in a roll for nobody.
 */
character: string | null,
/**
 * The throws that led up to it, such as `d100=73`.
 */
dice: Array<string>,
/**
 * When it is asked, if that is later in a wait.
 */
clock_seconds: number | null,
/**
 * The campaign's version. A request that names it gets the same dice again, or is refused.
 */
version: string, };

/**
 * What sort of thing a name or word is, for an editor's icons.
 */
export type Sort = "keyword" | "part" | "test" | "type" | "value" | "unit" | "variable" | "callable" | "condition" | "field";

/**
 * A place in a grid.
 */
export type Spot = {
/**
 * A chance or a mean.
 */
text: string,
/**
 * From 0 for none to 1 for the darkest.
 */
shade: number, };

/**
 * A campaign at a glance.
 */
export type Status = {
/**
 * Seconds since the campaign began.
 */
clock_seconds: number,
/**
 * What the rules' `calendar` says.
 */
date?: string,
/**
 * The rules in force.
 */
rules: Selection,
/**
 * Every option.
 */
options: { [key in string]: Value },
/**
 * The stats of the party as a whole.
 */
party: { [key in string]: Value },
/**
 * What the party holds as a whole, in the order gained.
 */
party_conditions: Array<Held>,
/**
 * What it holds of parts that are swapped out.
 */
party_asleep?: Array<string>,
/**
 * Its labels that the players still see, of what a secret has since changed or ended.
 */
party_believed?: Array<string>,
/**
 * Every deck.
 */
decks?: Array<DeckStatus>,
/**
 * In the order that they joined.
 */
characters: Array<CharacterStatus>,
/**
 * Every running timer, the next to fall due first.
 */
due: Array<Due>,
/**
 * Every event, the next to run first.
 */
events?: Array<NextEvent>, };

/**
 * A wait that a `stop` has ended.
 */
export type StoppedWait = { left_seconds: number, };

export type Suggestion = { text: string, range: [TextPosition, TextPosition], sort: Sort, signature: string, description: string, };

/**
 * One imported table.
 */
export type Summary = {
/**
 * Its name in the rule file.
 */
name: string,
/**
 * What the source calls it.
 */
title: string,
/**
 * What it rolls; empty if it is only looked up.
 */
die: string,
/**
 * How many rows came from the source.
 */
rows: number,
/**
 * The name of its source.
 */
file: string,
/**
 * Where it starts in the source, from 1.
 */
line: number,
/**
 * Its sheet, in a workbook.
 */
sheet: string | null, };

/**
 * One layer of a sweep: the mean of something counted, or the chance of one of its outcomes.
 */
export type Swept = { title: string,
/**
 * Why the original has no odds.
 */
alone: string | null, axes: Array<SweptAxis>, layers: Array<string>, layer: string, is_mean: boolean,
/**
 * Row by row.
 */
spots: Array<Pair | null>, differing: number, };

export type SweptAxis = { name: string, values: Array<string>, };

export type TableGrid = { name: string,
/**
 * The line that declares it, from 1.
 */
line: number, is_deck: boolean, every_match: boolean, columns: Array<GridColumn>,
/**
 * The parameter whose keys are in the header.
 */
across: string | null, header: GridRow | null,
/**
 * The rows from `first`, of `total`. Each page but the last has `page_rows`.
 */
rows: Array<GridRow>, first: number, total: number, page_rows: number,
/**
 * The comments below the last row.
 */
last_notes: Array<string>,
/**
 * Where a row goes at the end, which is above an `otherwise`.
 */
next_row: number,
/**
 * What the chances are of, as in "on d20". `None` if no dice choose the row.
 */
basis: string | null,
/**
 * Of the whole table.
 */
marks: Array<GridMark>, };

export type TableView = { campaign: string,
/**
 * For a command to name, so that it is refused if the campaign has changed since.
 */
version: string, history: Position, outdated: Outdated, beliefs: Array<Belief>,
/**
 * What a parameter, stat or field of the type `character` can be given.
 */
character_choices: Array<string>, clock: string,
/**
 * The same without the date, which the status has.
 */
time: string, status: Status, log: Array<ShownEntry>, };

export type TakeRequest = { name: string,
/**
 * Old names, each with the new one that takes its values, or with nothing if it is gone.
 */
renamed: Array<[string, string]>, };

export type Taken = { campaign: string,
/**
 * What the log says of it. Empty if nothing has changed.
 */
told: Array<string>,
/**
 * Why rules that are sound do not fit what the campaign holds.
 */
misfit: string | null, };

export type TestReport = {
/**
 * For each of its problems: pieces of the test, each with what came of it.
 */
found: Array<Array<[string, string]>>,
/**
 * Its title.
 */
name: string,
/**
 * The file that it is in.
 */
file: string,
/**
 * The line that it starts on.
 */
line: number,
/**
 * Whether it passed.
 */
passed: boolean,
/**
 * Why not.
 */
problems: Array<Diagnostic>, };

/**
 * What to write in place of a part of the text.
 */
export type TextEdit = { range: [TextPosition, TextPosition], text: string, };

/**
 * A line and a UTF-16 column, both from 0.
 */
export type TextPosition = [number, number];

/**
 * A call as the opening's form has it. What is left out is as the rules suggest.
 */
export type TrialCall = { rules: Tried, what: string, values: { [key in string]: string }, characters: Array<TrialCharacter>, };

/**
 * Someone whom a form has added. The first one acts, and has the form's own values as stats.
 */
export type TrialCharacter = {
/**
 * A free one is chosen if it is empty.
 */
name: string, npc: boolean, values: { [key in string]: string }, };

/**
 * What the list of characters is drawn from.
 */
export type TrialCharacters = {
/**
 * Whether it can matter who else is there.
 */
matter: boolean,
/**
 * Of those that were given, or else of those that the call needs.
 */
names: Array<string>,
/**
 * What each but the first can be given.
 */
stats: Array<Input>, };

/**
 * All that the form is drawn from.
 */
export type TrialForm = {
/**
 * The name of the rules.
 */
rules: string, outline: Outline,
/**
 * None if the rules have nothing to roll.
 */
what: string | null, inputs: Array<Input>,
/**
 * What the inputs start with.
 */
values: Array<[string, string]>, characters: TrialCharacters, };

/**
 * What happened, which is nothing while there is a question.
 */
export type TrialOutcome = { question: TrialQuestion | null, seed: number,
/**
 * When.
 */
clock_seconds: number,
/**
 * What the rules' `calendar` said then, if time has passed since the command was given.
 */
date?: string,
/**
 * To whom.
 */
character?: string,
/**
 * What was rolled, and its result.
 */
result?: Line,
/**
 * What was gained, kept, changed or said.
 */
effects?: Array<Line>,
/**
 * The dice, in a few words.
 */
dice?: string,
/**
 * The dice, modifiers, sums and rows that led there.
 */
why?: Array<string>, };

/**
 * An `ask` that waits for its answer. The page then sends the same roll with one more answer.
 */
export type TrialQuestion = { text: string, usual: boolean,
/**
 * Who is asked, if they have a name.
 */
character: string | null,
/**
 * The throws so far, in a few words.
 */
dice: string, };

export type TrialRequest = {
/**
 * The user's own dice, as after `--dice`.
 */
dice: string, rules: Tried, what: string, values: { [key in string]: string }, characters: Array<TrialCharacter>, seed?: number,
/**
 * For each `ask` of the roll so far.
 */
answers: Array<boolean>, };

export type TrialRoll = { outcome: string, effects: Array<Line>, why: Array<string>, };

/**
 * The rules to try.
 */
export type Tried = "first" | { "named": string } | { "shared": SharedRules };

export type Upload = { name: string, base64: string, };

export type Value = string | number | boolean | null | Value[] | { [key: string]: Value };

/**
 * A stat or an option.
 */
export type Variable = {
/**
 * What it starts as, unless it has a `formula`.
 */
default: Value,
/**
 * Its default as written, if that is worked out when a character joins.
 */
formula: string | null,
/**
 * Each modifier that it gives, as written after `gives`.
 */
gives: Array<string>,
/**
 * Whether it must be given before a rule reads it.
 */
required: boolean,
/**
 * Whether it is a `party stat`.
 */
party: boolean,
/**
 * As declared.
 */
name: string,
/**
 * The comment above it.
 */
description: string,
/**
 * The file's name.
 */
file: string,
/**
 * The line, from 1.
 */
line: number,
/**
 * As a rule file would spell it.
 */
type: string,
/**
 * `number`, `flag`, `text`, `time`, `dice`, `character`, `scale` or `choice`.
 */
kind: string,
/**
 * Each value of a flag, scale or choice, as it is typed.
 */
values: Array<string>,
/**
 * The lowest number, if there is one.
 */
min: number | null,
/**
 * The highest number, if there is one.
 */
max: number | null,
/**
 * Whether it may be `none`.
 */
optional: boolean, };

/**
 * The clock, the status and the last entries. Times are in the rules' own words.
 */
export type View = { clock: string,
/**
 * The same without the date, which the status has.
 */
time: string, status: Status, log: Array<ShownEntry>, };

/**
 * Some characters. A name may also be `party` or `npcs`.
 */
export type Who = {
/**
 * In order.
 */
names: Array<string>,
/**
 * Those who are left out.
 */
except?: Array<string>, };

export const FILE_BYTES = 16777216;

export const KEYWORDS = ["above", "across", "add", "and", "answer", "as", "at", "below", "best", "bonus", "by", "calendar", "check", "choice", "condition", "deck", "dice", "each", "else", "event", "every", "expect", "expiry", "fewer", "for", "gain", "gives", "greater", "has", "higher", "if", "in", "lasts", "less", "let", "lose", "loss", "lower", "match", "more", "no", "not", "npc", "on", "option", "or", "override", "party", "per", "renew", "repeat", "replace", "result", "rule", "say", "scale", "set", "shown", "shuffle", "stat", "table", "targets", "test", "to", "types", "unit", "use", "wait", "when", "without", "yes"];
