// What the module needs of a C++ runtime and a system, and Debian's libraries for WASI lack.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <ctime>

#include <libqhull_r/libqhull_r.h>

namespace {

alignas(std::max_align_t) std::byte thrown_value[64];

/// WASI's error for a file that is not open.
constexpr int bad_file = 8;

}  // namespace

extern "C" {

// Exceptions. Lua and Qhull only throw and `catch (...)`, so no handler looks at what was thrown, and the WebAssembly
// engine's own unwinding, which runs destructors, is all that it takes.

void* __cxa_allocate_exception(std::size_t size) noexcept {
    if (size > sizeof thrown_value) __builtin_trap();
    return thrown_value;
}

void __cxa_free_exception(void* /*thrown*/) noexcept {}

[[noreturn]] void __cxa_throw(void* thrown, void* /*type*/, void* (* /*destroy*/)(void*)) {
    __builtin_wasm_throw(0, thrown);
}

[[noreturn]] void __cxa_rethrow() { __builtin_wasm_throw(0, thrown_value); }

void* __cxa_begin_catch(void* thrown) noexcept { return thrown; }
void __cxa_end_catch() {}

/// The one thread never ends.
int __cxa_thread_atexit(void (* /*destroy*/)(void*), void* /*object*/, void* /*library*/) noexcept { return 0; }

// Qhull. The linker sends calls of qh_new_qhull to the wrapper.

void tumble_leave_qhull() { throw 0; }

decltype(qh_new_qhull) __real_qh_new_qhull;

int __wrap_qh_new_qhull(qhT* qh, int dimensions, int count, coordT* points, boolT owned, char* options, FILE* out,
                        FILE* log) {
    try {
        return __real_qh_new_qhull(qh, dimensions, count, points, owned, options, out, log);
    } catch (...) {
        return qh_ERRinput;
    }
}

// The system. Lua and Qhull ask for the time only to make seeds that no result depends on.

std::time_t time(std::time_t* out) { return out != nullptr ? *out = 0 : 0; }

// There are no files. With these defined here, the module imports nothing.

int __imported_wasi_snapshot_preview1_fd_close(int /*file*/) { return bad_file; }
int __imported_wasi_snapshot_preview1_fd_fdstat_get(int /*file*/, int /*status*/) { return bad_file; }
int __imported_wasi_snapshot_preview1_fd_read(int /*file*/, int /*parts*/, int /*count*/, int /*size*/) {
    return bad_file;
}
int __imported_wasi_snapshot_preview1_fd_seek(int /*file*/, std::int64_t /*offset*/, int /*origin*/, int /*place*/) {
    return bad_file;
}
int __imported_wasi_snapshot_preview1_fd_write(int /*file*/, int /*parts*/, int /*count*/, int /*size*/) {
    return bad_file;
}
[[noreturn]] void __imported_wasi_snapshot_preview1_proc_exit(int /*status*/) { __builtin_trap(); }

}  // extern "C"
