import { Answer } from "./answer.ts";

/** Takes the choice with the highest output, except that with the odds `exploration` it takes any. */
export class Greedy extends Answer {
  constructor(public exploration: number) {
    super();
  }

  pick(draw: number): number {
    const { exploration, length, outputs, highest } = this;
    if (draw < exploration) return Math.floor((draw / exploration) * length);
    let ties = 0;
    for (let choice = 0; choice < length; choice++) ties += +(outputs[choice] === highest);
    let skipped = Math.floor(((draw - exploration) / (1 - exploration)) * ties);
    let choice = this.best();
    for (; skipped > 0; skipped--) choice = outputs.indexOf(highest, choice + 1);
    return choice;
  }

  /** The first of the choices with the highest output. */
  best(): number {
    return this.outputs.indexOf(this.highest);
  }
}
