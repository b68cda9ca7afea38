// These files are joined and linked into every C, C++ and Rust program. They do nothing in an
// ordinary run.
//
// A solution may have its own `read`, `wait` or `brk`, so the system is called by number.
#define _GNU_SOURCE
#include <elf.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

extern const Elf64_Ehdr __ehdr_start;

// What is added to an address in the program's file.
static inline uintptr_t load_bias(void) {
    return __ehdr_start.e_type == ET_DYN ? (uintptr_t)&__ehdr_start : 0;
}
