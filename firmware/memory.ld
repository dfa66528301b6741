/* Where each program lives. launch_message.h has the whole L1 map. */
MEMORY {
    BRISC_CODE (rx) : ORIGIN = 0x0, LENGTH = 8K
    NCRISC_CODE (rx) : ORIGIN = 0x2000, LENGTH = 8K
    TRISC0_CODE (rx) : ORIGIN = 0x6000, LENGTH = 64K
    TRISC1_CODE (rx) : ORIGIN = 0x16000, LENGTH = 64K
    TRISC2_CODE (rx) : ORIGIN = 0x26000, LENGTH = 64K
}
INCLUDE local_ram.ld
