// spawn_loop WORKERS ROUNDS PROGRAM... -- INPUT...
// Runs every program on every input, and nothing else: the floor for any judge.
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int run(char *program, char *input) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, input, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0);
    char *arguments[] = {program, NULL}, *environment[] = {NULL};
    pid_t child;
    int status = 1;
    if (posix_spawn(&child, program, &actions, NULL, arguments, environment) == 0) waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    return status;
}

int main(int count, char **arguments) {
    int workers = atoi(arguments[1]), rounds = atoi(arguments[2]), dashes = 3, failed = 0, status;
    while (strcmp(arguments[dashes], "--") != 0) dashes++;
    for (int worker = 0; worker < workers; worker++) {
        if (fork() != 0) continue;
        for (int round = 0; round < rounds; round++)
            for (int program = 3; program < dashes; program++)
                for (int input = dashes + 1 + worker; input < count; input += workers)
                    failed |= run(arguments[program], arguments[input]);
        _exit(failed != 0);
    }
    while (wait(&status) > 0) failed |= status;
    return failed != 0;
}
