#include "support/qemu.h"

#include "games/legaia/state/ram.h"

#include <netinet/in.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

int listen_on_loopback(int *port)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert(listener >= 0 && bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
              listen(listener, 1) == 0 &&
              getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0);
    *port = ntohs(address.sin_port);
    return listener;
}

pid_t fork_server(void)
{
    pid_t child = fork();
    if (child == 0) prctl(PR_SET_PDEATHSIG, SIGKILL);
    return child;
}

int qemu_start_from_machine(const char *defines)
{
    Buffer ram = {0};
    buffer_add(&ram, (Bytes){the_machine()->bytes, RAM_SIZE});
    guest_add_code("guest.c", defines, ram.items); /* since QEMU refuses to load two files that overlap */
    write_file("ram.bin", buffer_bytes(&ram));
    write_file("scratch.bin", (Bytes){the_machine()->bytes + SCRATCHPAD_OFFSET, SCRATCHPAD_SIZE});
    array_free(&ram);

    int port = 0, listener = listen_on_loopback(&port);
    const char *command =
        format("exec qemu-system-mipsel -M none -cpu 4Kc -m 512M -nodefaults -display none -nic none -S "
               "-chardev socket,id=stub,fd=%d,server=on,wait=off,nodelay=on -gdb chardev:stub "
               "-device loader,file=ram.bin,addr=0,force-raw=on "
               "-device loader,file=scratch.bin,addr=0x1f800000,force-raw=on "
               "-device loader,addr=0x80010000,cpu-num=0 >qemu.log 2>&1",
               listener);
    if (fork_server() == 0) {
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    close(listener);
    return port;
}

int qemu_start(const char *defines)
{
    run("open \"%s\"", data_path("guest/mill.field"));
    run("tick");
    return qemu_start_from_machine(defines);
}
