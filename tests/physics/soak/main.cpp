#include <algorithm>
#include <atomic>
#include <fstream>
#include <future>
#include <iomanip>
#include <iostream>
#include <map>
#include <set>
#include <thread>

#include "tests/physics/soak/families.hpp"
#include "tests/physics/soak/options.hpp"
#include "tests/physics/soak/scene_file.hpp"
#include "tests/physics/soak/shrink.hpp"

namespace tumble::physics::soak {
namespace {

/// The seeds of one family that one law applied to.
struct Row {
    std::size_t judged = 0;
    std::vector<std::uint32_t> failed;
};

using Table = std::map<std::pair<std::string_view, Law>, Row>;

std::string name_of(Law law) { return std::string(law_labels[static_cast<std::size_t>(law)].name); }
std::string label_of(std::uint32_t seed) {
    return "seed " + std::to_string(seed) + ", " + std::string(family_of(seed).name) + ": ";
}

Scene scene_for(std::uint32_t seed, const Options& options) { return refined(scene_of(seed), options.refinement); }

/// Gives `work(i)` for each i below `count`, in order, and passes on what it throws.
template <class Work>
auto map_in_parallel(std::size_t count, std::uint32_t threads, const Work& work) {
    std::vector<decltype(work(count))> results(count);
    std::atomic<std::size_t> next = 0;
    std::vector<std::future<void>> workers(threads > 0 ? threads : std::max(1U, std::thread::hardware_concurrency()));
    for (std::future<void>& worker : workers) {
        worker = std::async(std::launch::async, [&] {
            for (std::size_t i = next++; i < count; i = next++) results[i] = work(i);
        });
    }
    for (std::future<void>& worker : workers) worker.get();
    return results;
}

Table run_seeds(const Options& options) {
    std::vector<std::uint32_t> seeds;
    for (std::uint32_t seed = options.first; seeds.size() < options.count; ++seed)
        if (!options.family || family_of(seed).name == *options.family) seeds.push_back(seed);
    const std::vector<Verdict> verdicts = map_in_parallel(seeds.size(), options.threads, [&](std::size_t i) {
        try {
            return judge(scene_for(seeds[i], options), options.leniency);
        } catch (const std::runtime_error& refusal) {
            throw std::runtime_error(label_of(seeds[i]) + refusal.what());
        }
    });

    Table table;
    for (std::size_t i = 0; i < seeds.size(); ++i) {
        for (std::size_t index = 0; index < law_labels.size(); ++index) {
            const auto law = static_cast<Law>(index);
            if (!verdicts[i].applies(law) || (options.law && name_of(law) != *options.law)) continue;
            Row& row = table[{family_of(seeds[i]).name, law}];
            ++row.judged;
            if (!verdicts[i].violation(law)) continue;
            row.failed.push_back(seeds[i]);
            if (options.verbose) std::cout << label_of(seeds[i]) << verdicts[i].describe(law) << '\n';
        }
    }
    return table;
}

void write_scenes(const Table& table, const Options& options) {
    if (!options.folder && !options.shrink) return;
    std::vector<std::pair<std::uint32_t, Law>> failures;
    for (const auto& [kind, row] : table) {
        for (const std::uint32_t seed : row.failed)
            if (options.folder || seed == row.failed[0]) failures.emplace_back(seed, kind.second);
    }
    const std::vector<std::string> texts = map_in_parallel(failures.size(), options.threads, [&](std::size_t i) {
        const auto [seed, law] = failures[i];
        Scene scene = scene_for(seed, options);
        if (options.shrink) scene = shrink(std::move(scene), law, options.leniency);
        return scene_file(scene, label_of(seed) + judge(scene, options.leniency).describe(law));
    });
    for (std::size_t i = 0; i < texts.size(); ++i) {
        if (!options.folder) {
            std::cout << texts[i] << '\n';
            continue;
        }
        const auto [seed, law] = failures[i];
        const auto path = *options.folder / (std::string(family_of(seed).name) + "-" + name_of(law) + "-" +
                                             std::to_string(seed) + ".json");
        if (!(std::ofstream(path) << texts[i] << std::flush)) throw std::runtime_error("cannot write " + path.string());
    }
}

/// Prints the rows that have failures, and returns how many seeds failed.
std::size_t print_table(const Table& table) {
    constexpr std::size_t seeds_shown = 5;
    std::set<std::uint32_t> failed;
    for (const auto& [kind, row] : table) {
        if (row.failed.empty()) continue;
        if (failed.empty()) std::cout << "family       law                failed  judged    rate  first seeds\n";
        failed.insert(row.failed.begin(), row.failed.end());
        const double percent = 100.0 * static_cast<double>(row.failed.size()) / static_cast<double>(row.judged);
        std::cout << std::left << std::setw(13) << kind.first << std::setw(17) << name_of(kind.second) << std::right
                  << std::setw(8) << row.failed.size() << std::setw(8) << row.judged << std::setw(7) << std::fixed
                  << std::setprecision(1) << percent << "% ";
        for (std::size_t i = 0; i < std::min(seeds_shown, row.failed.size()); ++i) std::cout << ' ' << row.failed[i];
        std::cout << '\n';
    }
    return failed.size();
}

int run_soak(const Options& options) {
    if (options.help) {
        std::cout << usage();
        return 0;
    }
    if (options.folder) std::filesystem::create_directories(*options.folder);
    const Table table = run_seeds(options);
    write_scenes(table, options);
    const std::size_t failed = print_table(table);
    std::cout << failed << " of " << options.count << " seeds failed\n";
    return failed == 0 ? 0 : 1;
}

}  // namespace
}  // namespace tumble::physics::soak

int main(int argc, char** argv) {
    using namespace tumble::physics::soak;
    try {
        return run_soak(parse_options(std::vector<std::string_view>(argv + 1, argv + argc)));
    } catch (const std::exception& error) {
        std::cerr << "physics_soak: " << error.what() << '\n';
        return 2;
    }
}
