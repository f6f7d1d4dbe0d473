#include "tests/e2e/process.hpp"

#include <csignal>
#include <fstream>
#include <stdexcept>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace tumble::test {
namespace {

void require_call(bool succeeded, const char* call) {
    if (!succeeded) throw std::system_error(errno, std::generic_category(), call);
}

std::vector<std::string> serve_command(const std::vector<std::string>& flags) {
    std::vector<std::string> command{"tumble", "serve", "--port", "0", "--http-port", "0"};
    command.insert(command.end(), flags.begin(), flags.end());
    return command;
}

}  // namespace

Process::Process(std::vector<std::string> command) {
    if (command[0].find('/') == std::string::npos) command[0].insert(0, TUMBLE_PROGRAMS "/");
    std::vector<char*> words(command.size() + 1);
    std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    std::array<int, 3> theirs{};
    for (int stream = 0; stream < 3; ++stream) {
        std::array<int, 2> ends{};
        require_call(pipe2(ends.data(), O_CLOEXEC) == 0, "pipe2");
        const bool input = stream == STDIN_FILENO;
        theirs[stream] = ends[input ? 0 : 1];
        (input ? input_ : outputs_[stream - 1]) = ends[input ? 1 : 0];
        posix_spawn_file_actions_adddup2(&actions, theirs[stream], stream);
    }
    const int error = posix_spawn(&pid_, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    for (const int end : theirs) close(end);
    if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);
}

Process::~Process() {
    if (pid_ != 0) {
        signal(SIGKILL);
        waitpid(pid_, nullptr, 0);
    }
    for (const int end : {input_, outputs_[0], outputs_[1]}) close(end);
}

void Process::write(std::string_view text) const {
    require_call(::write(input_, text.data(), text.size()) == std::ssize(text), "write");
}

void Process::signal(int number) const {
    if (pid_ != 0) kill(pid_, number);
}

std::string Process::read_line() {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    std::string& out = texts_[0];
    while (out.find('\n') == std::string::npos) {
        if (!read_some(deadline)) throw std::runtime_error("the program ended; it said: " + texts_[1]);
    }
    std::string line = out.substr(0, out.find('\n'));
    out.erase(0, line.size() + 1);
    return line;
}

Process::Ended Process::wait() {
    close(std::exchange(input_, -1));
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (read_some(deadline)) {
    }
    int status = 0;
    require_call(pid_ != 0 && waitpid(std::exchange(pid_, 0), &status, 0) > 0, "waitpid");
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), texts_[0], texts_[1]};
}

/// Returns false once both outputs have ended.
bool Process::read_some(std::chrono::steady_clock::time_point deadline) {
    if (outputs_[0] < 0 && outputs_[1] < 0) return false;
    if (std::chrono::steady_clock::now() > deadline)
        throw std::runtime_error("the program hangs; it said: " + texts_[1]);
    std::array<pollfd, 2> polled{{{outputs_[0], POLLIN, 0}, {outputs_[1], POLLIN, 0}}};
    poll(polled.data(), polled.size(), 1000);
    for (std::size_t i = 0; i < polled.size(); ++i) {
        if (polled[i].revents == 0) continue;
        std::array<char, 65536> buffer;
        if (const ssize_t size = read(outputs_[i], buffer.data(), buffer.size()); size > 0) {
            texts_[i].append(buffer.data(), static_cast<std::size_t>(size));
        } else {
            close(std::exchange(outputs_[i], -1));
        }
    }
    return true;
}

ServerProcess::ServerProcess(const std::vector<std::string>& flags) : Process(serve_command(flags)) {
    const auto ready = nlohmann::json::parse(read_line());
    port = ready.at("port");
    http_port = ready.at("http_port");
    admin_secret = ready.value("admin_secret", "");
}

TemporaryFolder::TemporaryFolder() {
    std::string name = std::filesystem::temp_directory_path() / "tumble-XXXXXX";
    require_call(mkdtemp(name.data()) != nullptr, "mkdtemp");
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string TemporaryFolder::write(const std::string& name, std::string_view text) const {
    std::ofstream(path_ / name, std::ios::binary) << text;
    return path_ / name;
}

}  // namespace tumble::test
