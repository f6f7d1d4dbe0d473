// Comes before Lua's sources, which are compiled as one unit of C++.
#pragma once

#define LUA_COMPAT_5_3
#define LUA_CORE
#define LUA_LIB

// WASI has neither signals nor a clock of CPU time. Lua would use the clock only to vary a sort's pivots.
#define l_signalT int
#define l_randomizePivot() 0U

// Base functions that the sandbox removes would otherwise bring in files and the console.
#define lua_writestring(text, size) ((void)0)
#define lua_writeline() ((void)0)
#define lua_writestringerror(format, argument) ((void)0)

#include <stdio.h>
#define fopen(name, mode) nullptr
#define freopen(name, mode, file) nullptr

// A control script gets exact functions in place of these, so the C library's would never be called.
#include <math.h>
#define acos(x) NAN
#define asin(x) NAN
#define atan2(y, x) NAN
#define cos(x) NAN
#define log(x) NAN
#define log2(x) NAN
#define sin(x) NAN
#define tan(x) NAN

#include <lua.hpp>
