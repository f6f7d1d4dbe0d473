#include "client-sample/console/terminal.hpp"

#include <array>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <utility>

#include <editline/readline.h>
#include <poll.h>
#include <unistd.h>

namespace tumble::console {
namespace {

constexpr const char* prompt = "> ";
constexpr std::string_view erase_row = "\r\033[K";

// These are global because libedit's callback takes no context.
std::string entered;
bool editor_closed = false;

void on_entered(char* line) {
    if (line == nullptr) {
        editor_closed = true;
        return;
    }
    if (*line != '\0') add_history(line);
    entered += std::string(line) + '\n';
    std::free(line);
}

/// After each line libedit leaves the terminal cooked and the old text in its buffer, until this is called again.
void start_line() {
    rl_callback_handler_install(prompt, on_entered);
    rl_point = rl_end = 0;
}

bool input_is_waiting() {
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    return poll(&input, 1, 0) > 0;
}

/// Draws the line being edited, with the cursor where the editor left it.
void draw_prompt() {
    const std::string_view line(rl_line_buffer ? rl_line_buffer : "", static_cast<std::size_t>(rl_end));
    std::cout << prompt << line << '\r' << prompt << line.substr(0, static_cast<std::size_t>(rl_point));
}

}  // namespace

Terminal::Terminal(bool prompting)
    : piped_(isatty(STDIN_FILENO) == 0), editing_(prompting && !piped_ && isatty(STDOUT_FILENO)) {
    if (!editing_) return;
    std::setlocale(LC_CTYPE, "");
    rl_catch_signals = 0;
    start_line();
    rl_bind_key('\t', rl_insert);
}

Terminal::~Terminal() {
    if (!editing_) return;
    rl_callback_handler_remove();
    std::cout << erase_row << std::flush;
}

void Terminal::read_available() {
    if (editing_) {
        rl_callback_read_char();
        closed_ = editor_closed;
        if (!entered.empty()) start_line();
        unread_ += std::exchange(entered, {});
        return;
    }
    std::array<char, 65536> block;
    const ssize_t count = read(STDIN_FILENO, block.data(), block.size());
    closed_ = count <= 0;
    const auto text = decoder_.decode({block.data(), closed_ ? 0 : static_cast<std::size_t>(count)}, closed_);
    if (!text) {
        closed_ = true;
        decoding_error_ = text.error().message;
        // A line that the error cuts short must not run.
        unread_.clear();
        return;
    }
    unread_ += *text;
    if (closed_ && (skipping_ || !unread_.empty())) unread_ += '\n';
}

std::optional<Result<std::string>> Terminal::read_line() {
    std::size_t end = unread_.find('\n');
    while (end == std::string::npos) {
        if (!decoding_error_.empty()) return fail(std::exchange(decoding_error_, {}));
        if (closed_ || !input_is_waiting()) return {};
        if (unread_.size() > max_line_bytes) {
            skipping_ = true;
            unread_.clear();
        }
        const std::size_t searched = unread_.size();
        read_available();
        end = unread_.find('\n', searched);
    }
    std::string line = unread_.substr(0, end);
    unread_.erase(0, end + 1);
    if (std::exchange(skipping_, false) || line.size() > max_line_bytes) {
        return fail("a line must be at most " + std::to_string(max_line_bytes) + " bytes");
    }
    // Scripts that were joined by `cat` have a byte-order mark at the start of each.
    return to_utf8(std::move(line));
}

void Terminal::print(std::string_view text) {
    if (editing_) std::cout << erase_row;
    std::cout << text;
    if (editing_) draw_prompt();
    std::cout.flush();
}

}  // namespace tumble::console
