/* The C sample as an engine would host it: on a thread that ends before the program, with its settings in UTF-8. */

#include <stdlib.h>
#include <windows.h>

static char* getenv_utf8(const char* name) {
    wchar_t wide_name[64];
    MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, ARRAYSIZE(wide_name));
    const wchar_t* value = _wgetenv(wide_name);
    if (value == NULL) return NULL;
    const int size = WideCharToMultiByte(CP_UTF8, 0, value, -1, NULL, 0, NULL, NULL);
    char* text = malloc(size);
    WideCharToMultiByte(CP_UTF8, 0, value, -1, text, size, NULL, NULL);
    return text;
}

#define getenv getenv_utf8
#define main striker_main
#include "client-sample/example/striker.c"
#undef main

static DWORD WINAPI run_striker(void* unused) { return striker_main(__argc, __argv); }

int main(void) {
    DWORD status = 1;
    HANDLE thread = CreateThread(NULL, 0, run_striker, NULL, 0, NULL);
    WaitForSingleObject(thread, INFINITE);
    GetExitCodeThread(thread, &status);
    return (int)status;
}
