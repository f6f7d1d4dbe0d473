#include "server/rules/control_runner.hpp"

#include "protocol/message/text.hpp"
#include "server/assets/script_file.hpp"
#include "server/control/script_control.hpp"
#include "server/rules/catch_errors.hpp"

namespace tumble::server {

Result<ControlRunner> ControlRunner::create(Simulation& sim, Control native) {
    ControlRunner runner(sim);
    if (native) {
        runner.native_ = true;
        runner.function_ = [native = std::move(native)](ControlContext& world, const PlayerInput& input,
                                                        Memory& memory) {
            Result<void> done;
            return catch_errors([&] { done = native(world, input, memory); }).and_then([&] { return done; });
        };
    } else if (sim.control_script()) {
        if (const Result<void> loaded = runner.load(*sim.control_script()); !loaded)
            return tl::unexpected(loaded.error());
    }
    return runner;
}

Result<void> ControlRunner::load(const Script& script) {
    Result<Control> loaded = lua::load_control(script.name, script.source, script.modules, lua::ControlSide::Server);
    if (!loaded) return fail("control: " + escape(loaded.error().message));
    function_ = std::move(*loaded);
    return {};
}

Result<void> ControlRunner::reload() {
    Result<Script> script = read_control_script(*sim_->control_script());
    if (!script) return fail("control: " + escape(script.error().message));
    return load(*script).map([&] { sim_->set_control_script(std::move(*script)); });
}

InputSettings ControlRunner::terms(const Policy& policy) const {
    InputSettings terms{policy.max_speed, policy.max_force, {}, native_};
    if (!scripted()) return terms;
    const Script& script = *sim_->control_script();
    terms.control.push_back({script.name, script.source});
    for (const auto& [path, source] : script.modules) terms.control.push_back({path, source});
    return terms;
}

}  // namespace tumble::server
