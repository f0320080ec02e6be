import { existsSync, readFileSync } from "node:fs";

/** What tells apart the causes that give one message. */
export interface Surroundings {
  isContainer: boolean;
  /** Whether AppArmor limits user namespaces, as it does from Ubuntu 24.04. */
  isRestricted: boolean;
}

const APPARMOR_SETTING = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";

export const INSTALL = "install version 0.7 or later";

function surroundings(): Surroundings {
  return {
    isContainer:
      ["/.dockerenv", "/run/.containerenv"].some(existsSync) ||
      "KUBERNETES_SERVICE_HOST" in process.env,
    isRestricted: existsSync(APPARMOR_SETTING) && readFileSync(APPARMOR_SETTING, "utf8")[0] === "1",
  };
}

/** What to do about the message with which bubblewrap failed. */
export function adviceFor(message: string, { isContainer, isRestricted } = surroundings()): string {
  const says = (pattern: RegExp) => pattern.test(message);
  const isNamespaceDenied = says(/No permissions to creat|Creating new namespace failed/);
  if (says(/Unknown option/)) return INSTALL;
  if (says(/max_\S+_namespaces/))
    return "allow user namespaces with sysctl user.max_user_namespaces=15000";
  if (says(/uid map|RTM_NEW/) && isRestricted) {
    return isContainer
      ? "the host's AppArmor denies it user namespaces, so set sysctl kernel.apparmor_restrict_unprivileged_userns=0 on the host"
      : `AppArmor denies it user namespaces, so give it the profile under "Setting up bubblewrap" in docs/confinement.md`;
  }
  if (says(/make \/ slave|mount proc|pivot_root/) || (isContainer && isNamespaceDenied))
    return "a container forbids what it needs, so start the container with --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined";
  if (isNamespaceDenied)
    return "allow user namespaces, on Debian with sysctl kernel.unprivileged_userns_clone=1, and in a systemd unit by leaving out RestrictNamespaces";
  return `see "Setting up bubblewrap" in docs/confinement.md`;
}
