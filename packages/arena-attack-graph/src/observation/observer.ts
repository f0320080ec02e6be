import { type AgentSpec, type ChangeLog, type Field, lengthOf } from "@redoubt/sim-core";
import type { Layout } from "../attacker.ts";
import type { Engine } from "../rules/engine.ts";
import { UNKNOWN } from "./layout.ts";

/** The one place that decides what the attacker sees. It writes only what a step can have changed. */
export class Observer {
  private readonly fields: Layout["fields"];
  private readonly parts: Layout["mask"];
  private readonly row: number;
  private readonly maskRow: number;
  // How much of the attacker's knowledge has been shown.
  private nodes = 0;
  private credentials = 0;
  private profileFields = 0;
  private hasLocalAddress = false;
  private readonly owned: number[] = [];

  constructor(
    private readonly engine: Engine,
    private readonly spec: AgentSpec<Layout>,
    private readonly log: ChangeLog<Float32Array>,
    slot: number,
  ) {
    this.fields = spec.layout.fields;
    this.parts = spec.layout.mask;
    this.row = slot * lengthOf(spec.observation);
    this.maskRow = slot * spec.action.mask.length;
  }

  reset(): void {
    const { log, row, maskRow, spec } = this;
    log.observations.fill(0, row, row + lengthOf(spec.observation));
    log.masks.fill(0, maskRow, maskRow + spec.action.mask.length);
    // Start nodes and the anonymous profile are no news.
    this.nodes = this.engine.knowledge.nodes.length;
    this.credentials = this.owned.length = 0;
    this.profileFields = 1;
    this.hasLocalAddress = false;
    this.update();
    if (this.engine.network.isWeb) this.showProfiles();
  }

  /** Call after the defender has acted, so that the mask never offers a node that is lost. */
  update(): void {
    const { fields, engine } = this;
    const { machines, knowledge, turn } = engine;
    const outcome = turn.shown?.outcome;
    this.show(fields.step, machines.step);
    this.show(fields.reward, engine.reward);
    this.show(fields.availability, Math.fround(machines.availability));
    this.show(fields.lateralMove, +(turn.hasConnected || outcome?.isLateral === true));
    this.show(fields.exploitFailed, +turn.hasExploitFailed);
    this.show(fields.customerData, +(outcome?.isCustomerData === true));
    this.show(
      fields.probe,
      outcome === undefined ? 0 : outcome.probe.length > 0 ? 2 : +outcome.isProbeFailure,
    );
    this.show(fields.escalation, outcome?.escalation ?? 0);
    this.show(fields.flag, +(outcome?.isFlag === true));
    this.show(fields.newNodes, knowledge.nodes.length - this.nodes);
    this.show(fields.newCredentials, knowledge.credentials.length - this.credentials);

    while (this.nodes < knowledge.nodes.length) this.showNode(knowledge.nodes.items[this.nodes++]);
    while (this.credentials < knowledge.credentials.length) this.showCredential(this.credentials++);
    if (machines.changed.length > 0) {
      for (const node of machines.changed) if (knowledge.nodes.has(node)) this.showNode(node);
      machines.changed.length = 0;
    }
    if (!engine.network.isWeb) return;
    this.show(fields.newProfileFields, 0);
    this.show(fields.localAddressUnlocked, 0);
    if (outcome && (outcome.profiles.length > 0 || outcome.unlocksLocalAddress))
      this.showProfiles();
  }

  private show({ offset }: Field, value: number, index = 0): void {
    this.log.observe(this.row + offset + index, value);
  }

  private allow({ offset }: { offset: number }, index: number, isAllowed: boolean): void {
    this.log.allow(this.maskRow + offset + index, isAllowed);
  }

  private showNode(node: number): void {
    const { fields, parts } = this;
    const { network, machines, knowledge } = this.engine;
    const place = knowledge.nodes.placeOf(node);
    const isOwned = machines.isOwned(node);
    const wasOwned = this.log.masks[this.maskRow + parts.sources.offset + place] === 1;
    if (isOwned !== wasOwned) this.listOwned(place, isOwned);
    this.show(fields.discovered, knowledge.nodes.length);
    this.show(fields.nodeNames, node, place);
    this.show(fields.privileges, machines.privileges[node], place);
    this.allow(parts.sources, place, isOwned);
    this.allow(parts.targets, place, true);

    const { properties, local } = network.names;
    const otherwise = knowledge.everOwned[node] ? 0 : UNKNOWN;
    for (let property = 0; property < properties.length; property++)
      this.show(
        fields.properties,
        knowledge.knows(node, property) ? 1 : otherwise,
        place * properties.length + property,
      );
    for (let name = 0; name < local.length; name++)
      this.allow(
        parts.local,
        place * local.length + name,
        isOwned && machines.find(node, true, name) !== undefined,
      );
    const { remoteSlots } = network.nodes[node];
    for (let option = 0; option < remoteSlots.length; option++)
      this.allow(parts.remote, place * remoteSlots.length + option, remoteSlots[option] >= 0);
  }

  private listOwned(place: number, isOwned: boolean): void {
    const { fields, owned } = this;
    const first = isOwned ? owned.push(place) - 1 : owned.indexOf(place);
    if (!isOwned) {
      owned.splice(first, 1);
      this.show(fields.ownedNodes, 0, owned.length);
    }
    for (let index = first; index < owned.length; index++)
      this.show(fields.ownedNodes, owned[index], index);
    this.show(fields.owned, owned.length);
  }

  private showCredential(place: number): void {
    const { network, knowledge } = this.engine;
    const { node, port } = network.credentials[knowledge.credentials.items[place]];
    this.show(this.fields.credentials, place + 1);
    this.show(this.fields.credentialNodes, knowledge.nodes.placeOf(node), place);
    this.show(this.fields.credentialPorts, port, place);
    this.allow(this.parts.credentials, place, true);
  }

  private showProfiles(): void {
    const { fields, parts } = this;
    const { knowledge } = this.engine;
    const { users, hasLocalAddress } = knowledge;
    let known = 0;
    for (let place = 0; place < users.length; place++) {
      const count = knowledge.countFields(users.items[place]);
      known += count;
      this.show(fields.profileNames, users.items[place], place);
      this.show(fields.profileFields, count, place);
      this.allow(parts.profiles, place, true);
      this.allow(parts.profiles, fields.profileNames.length + place, hasLocalAddress);
    }
    this.show(fields.profiles, users.length);
    this.show(fields.newProfileFields, known - this.profileFields);
    this.show(fields.localAddressUnlocked, +(hasLocalAddress && !this.hasLocalAddress));
    this.profileFields = known;
    this.hasLocalAddress = hasLocalAddress;
  }
}
