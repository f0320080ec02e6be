import { contentsOf, reportOf } from "./raw-observation.ts";

const host = "lab_subnet_user_host_0";
const ends = { local_address: "10.0.1.1", remote_address: "10.0.9.9", remote_port: 50_000 };
const connection = {
  kind: "connection",
  localAddress: "10.0.1.1",
  remoteAddress: "10.0.9.9",
  remotePort: 50_000,
};
const withConnection = (fields) => ({ Processes: [{ Connections: [fields] }] });

test.each([
  [
    "a user's work",
    withConnection({ local_address: "10.0.1.1", local_port: 50_000 }),
    { kind: "process", port: 50_000 },
  ],
  ["an exploit's process", { Processes: [{ PID: 4000 }] }, { kind: "process", pid: 4000 }],
  ["an access", withConnection(ends), connection],
  ["a scan", withConnection({ ...ends, local_port: 80 }), { ...connection, localPort: 80 }],
  [
    "a new decoy",
    { Processes: [{ PID: 4000, PPID: 1, service_name: "apache2" }] },
    { kind: "decoy", name: "apache", port: 80, pid: 4000 },
  ],
  [
    "a file",
    { Files: [{ "File Name": "cmd.sh", Path: "/tmp/", Density: 0.9, Signed: false }] },
    { kind: "file", name: "cmd.sh", path: "/tmp/", density: 0.9 },
  ],
])("%s is one event", (_, entry, event) => {
  expect(reportOf({ success: "UNKNOWN", hosts: { [host]: entry } })).toStrictEqual({
    events: [{ host, ...event }],
  });
});

test.each([
  ["TRUE", "succeeded"],
  ["FALSE", "failed"],
  ["IN_PROGRESS", "inProgress"],
])("the success %s is an outcome", (success, outcome) => {
  expect(reportOf({ success, hosts: {} })).toEqual({ outcome, events: [] });
});

test("an inventory has one zone's hosts, and nothing of red's", () => {
  const described = {
    Interface: [{ ip_address: "10.0.1.1", Subnet: "10.0.1.0/24" }],
    "System info": { OSDistribution: "KALI" },
    Processes: [
      { PID: 7000, process_name: "SSHD", Connections: [{ local_port: 22 }] },
      { PID: 7009, process_name: "RED_ABSTRACT_SESSION" },
    ],
    Sessions: [
      { agent: "red_agent_0", session_id: 0, PID: 7009 },
      { agent: "blue_agent_0", session_id: 3, PID: 7001 },
      { agent: "green_agent_0", session_id: 0, PID: 7002 },
    ],
  };
  expect(contentsOf({ [host]: described, far_subnet_router: described }, "lab_subnet")).toEqual({
    subnet: "10.0.1.0/24",
    hosts: [
      {
        name: host,
        role: "user",
        address: "10.0.1.1",
        system: "kali",
        services: [{ name: "ssh", port: 22, pid: 7000 }],
        sensorPid: 7001,
        userPid: 7002,
      },
    ],
  });
});
