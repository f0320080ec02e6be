"""CybORG's enumerations. Agents use their sizes and values as features, so the order matters."""

from enum import Enum, Flag


class TernaryEnum(Enum):
    TRUE = 1
    UNKNOWN = 2
    FALSE = 3
    IN_PROGRESS = 4

    @classmethod
    def parse_bool(cls, state_bool: object) -> "TernaryEnum":
        return cls.TRUE if state_bool is True else cls.FALSE if state_bool is False else cls.UNKNOWN

    def __eq__(self, other: object) -> bool:
        return self is (self.parse_bool(other) if isinstance(other, bool) else other)

    __hash__ = Enum.__hash__


class DecoyType(Flag):
    NONE = 0
    ESCALATE = 1
    EXPLOIT = 2
    SANDBOXING_EXPLOIT = 4


OperatingSystemPatch = Enum(
    "OperatingSystemPatch",
    "UNKNOWN FILE_1 Q147222 KB911164 MS17_010 KB4500331 KB4499149 KB4499180 KB4499164 KB4499175",
)
Architecture = Enum("Architecture", "x86 x64 UNKNOWN")
OperatingSystemType = Enum("OperatingSystemType", "UNKNOWN WINDOWS LINUX")
OperatingSystemDistribution = Enum(
    "OperatingSystemDistribution",
    "UNKNOWN WINDOWS_XP WINDOWS_SVR_2003 WINDOWS_SVR_2008 WINDOWS_7 WINDOWS_8 WINDOWS_10 UBUNTU"
    " KALI WINDOWS_SVR_2003SP2 WINDOWS_VISTA WINDOWS_SVR_2008SP1 WINDOWS_SVR_2008R2 WINDOWS_7SP1"
    " DRONE_LINUX",
)
OperatingSystemVersion = Enum(
    "OperatingSystemVersion",
    "UNKNOWN SP0 SP1 SP2 SP3 U18_04_3 U18_04 U8_04 K2019_1 K2019_2 K2019_4 W6_2_9200_16384"
    " W6_1_7601 NT6_1",
)
OperatingSystemKernelVersion = Enum(
    "OperatingSystemKernelVersion", "UNKNOWN L2_6_24 L4_15_0_1057_AWS L5_2_0 L5_3_0"
)
ProcessName = Enum(
    "ProcessName",
    "UNKNOWN SVCHOST INIT CRON UDEVD JSVC SSHD MYSQLD_SAFE MYSQLD SMBD SMTP FEMITTER APACHE2"
    " EXPLORER LSASS WINLOGON SMSS SYSTEM SYSTEM_IDLE_PROCESS SERVICES SHELL TELNET SLEEP JAVA"
    " PS VELOCLIENT POWERSHELL CMD OTSERVICE",
)
ProcessType = Enum(
    "ProcessType",
    "UNKNOWN SSH SVCHOST SMB SMTP FEMITTER WEBSERVER NETCAT RDP REVERSE_SESSION_HANDLER"
    " REVERSE_SESSION MYSQL",
)
ProcessVersion = Enum(
    "ProcessVersion",
    "OPENSSH_1_3 SVC10_0_17763_1 SAMBA_3_0_20_DEB SMBv1 APACHE_TOMCAT PYTHON_SERVER"
    " HARAKA_2_7_0 HARAKA_2_8_9 UNKNOWN",
)
TransportProtocol = Enum("TransportProtocol", "UNKNOWN TCP UDP")
BuiltInGroups = Enum("BuiltInGroups", "UNKNOWN USERS WEBSERVER ROOT SHADOW ADMINISTRATORS")
SessionType = Enum(
    "SessionType",
    "UNKNOWN SSH SHELL METERPRETER MSF_SHELL MSF_SERVER VELOCIRAPTOR_CLIENT VELOCIRAPTOR_SERVER"
    " LOCAL_SHELL RED_ABSTRACT_SESSION RED_REVERSE_SHELL GREY_SESSION BLUE_DRONE_SESSION"
    " RED_DRONE_SESSION",
)
Path = Enum(
    "Path",
    "UNKNOWN WINDOWS WINDOWS_SYSTEM SYSTEM TEMP SBIN BIN USR_SBIN USR_BIN ETC"
    " ADMINISTRATOR_DESKTOP WEBSERVER EXPLOIT",
)
ProcessState = Enum("ProcessState", "UNKNOWN OPEN CLOSED FILTERED")
FileType = Enum(
    "FileType",
    "UNKNOWN SVCHOST PASSWD SHADOW FLAG SMBCLIENT NMAP DirtyCowCode DirtyCowExe PYTHON GCC"
    " UDEV141CODE UDEV141EXE NC_REVERSE_SHELL NC",
)
FileVersion = Enum("FileVersion", "UNKNOWN U4_2_4_1 D9_2_1_21 OPENBSD")
FileExt = Enum("FileExt", "ELF UNKNOWN")
Vulnerability = Enum("Vulnerability", "UNKNOWN")
Vendor = Enum("Vendor", "UNKNOWN")
PasswordHashType = Enum("PasswordHashType", "UNKNOWN MD5 SHA512 NTLM")
InterfaceType = Enum("InterfaceType", "UNKNOWN BROADCAST LOCAL")
AppProtocol = Enum(
    "AppProtocol", "UNKNOWN HTTP HTTPS SSH JPV13 TCP MYSQL NETBIOS_SSN MICROSOFT_DS RPC"
)
QueryType = Enum("QueryType", "SYNC ASYNC")


def _bare_name(member: Enum) -> str:
    return member.name


for _kind in (
    TernaryEnum,
    OperatingSystemPatch,
    OperatingSystemType,
    OperatingSystemDistribution,
    OperatingSystemVersion,
    OperatingSystemKernelVersion,
    ProcessType,
    TransportProtocol,
    SessionType,
    ProcessState,
):
    _kind.__str__ = _bare_name  # type: ignore[assignment]
