import { InputError } from "@redoubt/sim-core";
import type { GeneratorData, NetworkData, NodeData, VulnerabilityData } from "../schema.ts";
import { local, remote } from "./parts.ts";

const LINUX = { system: "Linux", port: "SSH", properties: ["MySql", "Ubuntu", "nginx/1.10.3"] };
const WINDOWS = {
  system: "Windows",
  port: "RDP",
  properties: ["Windows", "Win10", "Win10Patched"],
};

function link(index: number) {
  const { system, port, properties } = index % 2 === 1 ? LINUX : WINDOWS;
  return { name: `${index}_${system}Node`, port, secret: `${system}Password!${index}`, properties };
}

const trap = (cost: number) => local({ trap: true }, cost);

function vulnerabilitiesOf(index: number): Record<string, VulnerabilityData> {
  const { name, port, secret } = link(index + 1);
  const nextNode = local({ nodes: [name] });
  const nextLogin = local({ credentials: [[name, port, secret]] });
  if (index === 0) return { ScanExplorerRecentFiles: nextLogin };
  if (index % 2 === 1) {
    return {
      ScanBashHistory: nextNode,
      ScanExplorerRecentFiles: trap(10),
      SudoAttempt: trap(100),
      CrackKeepPassX: nextLogin,
      ProbeLinux: remote({ probe: ["Ubuntu"] }, 5),
      ProbeWindows: remote({ probeFailure: true }, 5),
    };
  }
  return {
    ScanBashHistory: trap(100),
    ScanExplorerRecentFiles: nextNode,
    SudoAttempt: trap(100),
    CrackKeepPassX: trap(100),
    CrackKeepPass: nextLogin,
    ProbeLinux: remote({ probeFailure: true }),
    ProbeWindows: remote({ probe: ["Windows"] }),
  };
}

/** Linux and Windows nodes in turn, each with the next one's login. */
export function chain({ size }: GeneratorData["chain"]): NetworkData {
  if (size % 2 === 1) throw new InputError(`the size must be even, not ${size}`);
  const nodes: Record<string, NodeData> = {
    start: { start: true, vulnerabilities: vulnerabilitiesOf(0) },
  };
  for (let index = 1; index <= size + 1; index++) {
    const { name, port, secret, properties } = link(index);
    const services = { HTTPS: [], [port]: [secret] };
    nodes[name] =
      index <= size
        ? { services, value: 100, properties, vulnerabilities: vulnerabilitiesOf(index) }
        : { services, value: 1000, properties: [...properties, "FLAG:Linux"] };
  }
  return {
    nodes,
    properties: [
      ...["Windows", "Linux", "ApacheWebSite", "IIS_2019", "IIS_2020_patched", "MySql", "Ubuntu"],
      ...["nginx/1.10.3", "SMB_vuln", "SMB_vuln_patched", "SQLServer", "Win10", "Win10Patched"],
      "FLAG:Linux",
    ],
    ports: ["HTTPS", "GIT", "SSH", "RDP", "PING", "MySQL", "SSH-key", "su"],
    localVulnerabilities: [
      ...["ScanBashHistory", "ScanExplorerRecentFiles", "SudoAttempt"],
      ...["CrackKeepPassX", "CrackKeepPass"],
    ],
    remoteVulnerabilities: ["ProbeLinux", "ProbeWindows"],
  };
}
