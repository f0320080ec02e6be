import { emptyTable, NotANumberError, TableModel, type TablePolicy } from "@redoubt/policy";
import { InputError, MASKED } from "@redoubt/sim-core";
import { MAX_PARAMETERS } from "../first-network.ts";
import { FRESH, openCourses, playAndLearn, type QLearner, type Transition } from "./episodes.ts";
import type { QAlgorithm } from "./session.ts";

interface TabularLearner extends QLearner {
  policy: TablePolicy;
}

/** One-step Q-learning (Watkins, 1989). */
class TableStudent extends TableModel {
  /** Half the squared error, summed, and how many there were. */
  loss = 0;
  lessons = 0;
  private readonly mostStates: number;

  constructor(
    policy: TablePolicy,
    inputs: number,
    private readonly learningRate: number,
  ) {
    super(policy, inputs);
    this.mostStates = MAX_PARAMETERS / (policy.shape[0] + policy.shape[1]);
  }

  learn({ features, choice, reward, discount, nextFeatures, nextActions }: Transition): void {
    const values =
      this.find(features) ?? (this.size < this.mostStates ? this.add(features) : undefined);
    if (values === undefined) return;
    const next = discount > 0 ? this.find(nextFeatures) : undefined;
    let best = next ? -Infinity : 0;
    for (let index = 0; next && index < next.length; index++)
      if (nextActions[index] !== MASKED && next[index] > best) best = next[index];
    const error = reward + discount * best - values[choice];
    values[choice] += this.learningRate * error;
    this.loss += (error * error) / 2;
    this.lessons++;
  }
}

export const tabularQ: QAlgorithm<TabularLearner> = {
  title: "Tabular Q",
  firstLearner({ recipe: { network, scoredExploration } }, { stateInputs, choices }) {
    if (stateInputs === undefined)
      throw new InputError(`${network} has no states for a table; use another algorithm`);
    return {
      ...FRESH,
      policy: { network, exploration: scoredExploration, ...emptyTable([stateInputs, choices]) },
    };
  },
  async open({ recipe }, games) {
    const courses = openCourses(games, recipe);
    let student: TableStudent | undefined;
    return {
      backend: "none",
      workers: 1,
      async update(before) {
        const course = courses[before.updates % courses.length];
        student ??= new TableStudent(before.policy, course.encoder.inputs, recipe.learningRate);
        student.loss = student.lessons = 0;
        const { progress, report, figures } = await playAndLearn(course, student, recipe, before);
        const policy = { ...before.policy, ...student.toTable() };
        if (!Number.isFinite(Math.fround(student.loss)))
          throw new NotANumberError("the loss turned NaN");
        const valueLoss = student.loss / Math.max(1, student.lessons);
        return { learner: { ...progress, policy }, report: { ...report, valueLoss }, figures };
      },
      close: async () => {},
    };
  },
};
