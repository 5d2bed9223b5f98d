// Generated from src/app/wasm by `UPDATE_TYPES=1 cargo test --lib typescript`. Do not edit.

import type { Held, Line, Value } from "./service.js";

/**
 * Which parts to load, and the rule files that are not bundled.
 */
export type LoadOptions = { with?: Array<string>, without?: Array<string>,
/**
 * Each file's text, by its path.
 */
files?: { [key in string]: string }, };

export type RollOptions = {
/**
 * Dice that a player rolled, such as `d20=3,d4=2`.
 */
dice?: string,
/**
 * Parameters, stats and options, by name.
 */
values?: Record<string, string | number | boolean>,
/**
 * Modifiers, such as `+2 morale to save`.
 */
bonuses?: Array<string>,
/**
 * Conditions to start with, such as `afraid(shaken)`.
 */
holding?: Array<string>, times?: number,
/**
 * Who is there. The first one acts.
 */
characters?: Array<CharacterOptions>,
/**
 * For each `ask` in turn. Those after them get their usual answer.
 */
answers?: Array<boolean>, };

/**
 * Someone whom a call starts with.
 */
export type CharacterOptions = { name: string,
/**
 * Whether they are outside the party.
 */
npc?: boolean,
/**
 * Their stats, by name.
 */
values?: Record<string, string | number | boolean>, };

/**
 * What came of a roll, and the character as it left them.
 */
export type RollResult = { result: Value,
/**
 * What the rules said and did.
 */
effects: Array<Line>, why: Array<string>, dice: Array<Thrown>,
/**
 * Dice that were given and not called for.
 */
unused_dice: Array<string>,
/**
 * Everyone afterwards, if the call had `characters`.
 */
characters: Array<NamedSheet>,
/**
 * What the party holds as a whole afterwards.
 */
party_conditions: Array<Held>,
/**
 * Every `ask`, in order.
 */
questions: Array<Asked>,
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
 * One of several characters.
 */
export type NamedSheet = {
/**
 * Their name.
 */
name: string,
/**
 * Whether they are outside the party.
 */
npc?: boolean,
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
 * A question that the rules ask.
 */
export type Asked = {
/**
 * Its words.
 */
question: string,
/**
 * Its answer or, until it has one, the usual answer.
 */
answer: boolean,
/**
 * Who was acting, if they have a name.
 */
character?: string, };

export type Thrown = { dice: string, faces: Array<number>, total: number, };

export type OddsOptions = {
/**
 * Expressions to count. With none, the result is counted.
 */
of?: Array<string>,
/**
 * Whether each of the party rolls in turn, in one world.
 */
together?: boolean,
/**
 * A test. Time passes until it holds, and that time is counted in seconds.
 */
until?: string,
/**
 * The longest wait, such as `60 days`; 365 days if left out.
 */
within?: string,
/**
 * A test. Only the outcomes in which it holds at the end are kept.
 */
given?: string,
/**
 * Numbers of times to sweep, such as `1..5`.
 */
times_over?: string,
/**
 * Parameters, stats and options, by name.
 */
values?: Record<string, string | number | boolean>,
/**
 * Modifiers, such as `+2 morale to save`.
 */
bonuses?: Array<string>,
/**
 * Conditions to start with, such as `afraid(shaken)`.
 */
holding?: Array<string>, times?: number,
/**
 * Who is there. The first one acts.
 */
characters?: Array<CharacterOptions>,
/**
 * For each `ask` in turn. Those after them get their usual answer.
 */
answers?: Array<boolean>, };

/**
 * The exact odds for one combination of values.
 */
export type Distribution = {
/**
 * Those that were given as ranges.
 */
values: { [key in string]: Value }, outcomes: Array<Chance>,
/**
 * If the outcomes are numbers or times.
 */
mean: number | null,
/**
 * For times: the chance of the outcomes that have one, which are those that the mean is of.
 */
mean_of?: Portion,
/**
 * How likely it is that the test of that name holds.
 */
given?: Given, };

export type Chance = { value: Value,
/**
 * If the rules stop with an error in this outcome.
 */
error: string | null,
/**
 * A fraction in lowest terms.
 */
exact: string, probability: number, };

/**
 * How likely it is that the test holds. The outcomes are of those ways alone.
 */
export type Given = {
/**
 * The ways in which the rules stop with an error. They have no end to test, and are left out.
 */
failed?: Failed,
/**
 * As a fraction in lowest terms, if the odds are exact.
 */
exact?: string,
/**
 * In how many trials it came up.
 */
count?: number,
/**
 * From 0 to 1, and either of those only if it is exactly that.
 */
probability: number,
/**
 * Where a simulated chance lies, with 95% confidence.
 */
interval?: [number, number], };

/**
 * The ways that stop with an error.
 */
export type Failed = {
/**
 * The likeliest one.
 */
error: string,
/**
 * As a fraction in lowest terms, if the odds are exact.
 */
exact?: string,
/**
 * In how many trials it came up.
 */
count?: number,
/**
 * From 0 to 1, and either of those only if it is exactly that.
 */
probability: number,
/**
 * Where a simulated chance lies, with 95% confidence.
 */
interval?: [number, number], };

/**
 * The chance of some of all the ways in which a question can go.
 */
export type Portion = {
/**
 * As a fraction in lowest terms, if the odds are exact.
 */
exact?: string,
/**
 * In how many trials it came up.
 */
count?: number,
/**
 * From 0 to 1, and either of those only if it is exactly that.
 */
probability: number,
/**
 * Where a simulated chance lies, with 95% confidence.
 */
interval?: [number, number], };
