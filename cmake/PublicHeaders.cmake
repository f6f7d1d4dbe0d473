# The headers that are installed, for each public library. Programs include only the first of each list, which brings in
# the rest: see docs/compatibility.md. A list leaves out what an earlier one has.

set(TUMBLE_PHYSICS_HEADERS
    server/physics/include/tumble/physics.hpp
    server/physics/body_def.hpp
    server/physics/character.hpp
    server/physics/error.hpp
    server/physics/event.hpp
    server/physics/field.hpp
    server/physics/geometry.hpp
    server/physics/history.hpp
    server/physics/joint_def.hpp
    server/physics/limits.hpp
    server/physics/math/rotation.hpp
    server/physics/math/vector.hpp
    server/physics/query.hpp
    server/physics/saved_joint.hpp
    server/physics/saved_world.hpp
    server/physics/shape_def.hpp
    server/physics/vehicle.hpp
    server/physics/workers.hpp
    server/physics/world.hpp
    server/physics/world_settings.hpp)

set(TUMBLE_CLIENT_HEADERS
    sdk/cpp/include/tumble/client.hpp
    sdk/core/client.hpp
    sdk/cpp/network.hpp
    sdk/core/replica.hpp
    sdk/io/make_token.hpp
    protocol/message/basics.hpp
    protocol/message/body.hpp
    protocol/message/body_state.hpp
    protocol/message/command.hpp
    protocol/message/command_messages.hpp
    protocol/message/control.hpp
    protocol/message/event.hpp
    protocol/message/field.hpp
    protocol/message/input.hpp
    protocol/message/joint.hpp
    protocol/message/link.hpp
    protocol/message/memory.hpp
    protocol/message/plain_state.hpp
    protocol/message/query.hpp
    protocol/message/scene_parts.hpp
    protocol/message/session.hpp
    protocol/message/session_messages.hpp
    protocol/message/shape.hpp
    protocol/message/shared_list.hpp
    protocol/message/value_messages.hpp
    protocol/message/values.hpp
    protocol/message/vehicle.hpp
    protocol/message/world_reader.hpp
    protocol/message/world_settings.hpp)

set(TUMBLE_PREDICT_HEADERS
    sdk/cpp/include/tumble/predict.hpp
    sdk/core/predict/basics.hpp
    sdk/core/predict/predictor.hpp)

set(TUMBLE_SERVER_HEADERS
    server/app/include/tumble/server.hpp
    server/app/server.hpp
    server/rules/game.hpp
    server/rules/rules.hpp)
