// Stands in for chrome.exe under Wine, where Chromium does not run. It passes the two pipes that it is told of on to
// the port RELAY_PORT, behind which is a real Chromium. It never ends by itself, so only its job can end it.
#include <winsock2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static SOCKET browser;

static DWORD WINAPI pass_commands(void *commands) {
    char bytes[65536];
    DWORD count;
    while (ReadFile(commands, bytes, sizeof bytes, &count, NULL)) send(browser, bytes, count, 0);
    return 0;
}

int main(void) {
    const char *pipes = strstr(GetCommandLineA(), "--remote-debugging-io-pipes=");
    unsigned commands, answers;
    if (!pipes || sscanf(strchr(pipes, '='), "=%u,%u", &commands, &answers) != 2) return 2;
    // Without these, an elevated Chrome or Edge starts another copy of itself, which does not get the pipes.
    if (!strstr(GetCommandLineA(), "--do-not-de-elevate") || !strstr(GetCommandLineA(), "--edge-skip-compat-layer-relaunch")) return 4;

    WSADATA sockets;
    WSAStartup(MAKEWORD(2, 2), &sockets);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(atoi(getenv("RELAY_PORT")))};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    browser = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(browser, (struct sockaddr *)&address, sizeof address)) return 3;

    CreateThread(NULL, 0, pass_commands, ULongToHandle(commands), 0, NULL);
    char bytes[65536];
    DWORD written;
    for (int count; (count = recv(browser, bytes, sizeof bytes, 0)) > 0;)
        WriteFile(ULongToHandle(answers), bytes, count, &written, NULL);
    Sleep(INFINITE);
}
