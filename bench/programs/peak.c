// peak COMMAND...: runs a command, then prints its peak resident memory in KiB.
// The kernel counts a parent's size in its child's peak, so the parent has to be this small.
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **arguments) {
    if (count < 2) return 2;
    if (fork() == 0) {
        execvp(arguments[1], arguments + 1);
        _exit(127);
    }
    int status;
    struct rusage usage;
    wait3(&status, 0, &usage);
    printf("\n%ld\n", usage.ru_maxrss);
    return status != 0;
}
