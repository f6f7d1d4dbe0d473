// WASI has no setjmp. Lua includes this header without using it, and Qhull jumps only to give up, which runtime.cpp
// turns into an exception.
#pragma once

typedef int jmp_buf[1];

#define setjmp(buffer) 0
#define longjmp(buffer, value) tumble_leave_qhull()

#ifdef __cplusplus
extern "C"
#endif
    __attribute__((noreturn)) void
    tumble_leave_qhull(void);
