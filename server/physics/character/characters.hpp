#pragma once

#include "server/physics/character/character_step.hpp"
#include "server/physics/query.hpp"

// A character is a kinematic body whose velocity is chosen before each step so that it ends the step clear of
// everything.
namespace tumble::physics {

/// Null if the body is not a character.
const CharacterState* find_character(const WorldState& world, Index slot);
CharacterState* find_character(WorldState& world, Index slot);

bool is_pushable(const WorldState& world, Index slot);
/// Whether bodies, joints and fields can move the body: it is dynamic, or a pushable character.
inline bool is_movable(const WorldState& world, Index slot) {
    return world.bodies[slot].is_dynamic() || is_pushable(world, slot);
}

/// Calls `visit(joint, other_body)` for each joint of a pushable character that acts, also between solves, when neither
/// body may be dynamic.
template <class Visit>
void for_joints_holding(const WorldState& world, Index slot, const Visit& visit) {
    for (Index index = world.bodies[slot].first_joint; index != no_index;
         index = world.joints[index].end_on(slot).next) {
        if (world.joints[index].acts) visit(index, world.joints[index].other(slot));
    }
}

/// Makes the body a character, changes its settings, or with none makes it an ordinary body. Call it whenever a body
/// has been defined, since its shape may have changed too.
void set_character(WorldState& world, Index slot, const std::optional<Character>& settings);
/// The body must be a character.
void shove_character(WorldState& world, Index slot, Vec3 impulse);
/// Appends the points between characters and other bodies that no Contact has, such as on static ground. `slot` may be
/// on either side.
void add_character_contacts(const WorldState& world, Index slot, std::vector<ContactPoint>& points);
/// Moving a character takes it off its ground, and setting its velocity throws it. That also ends its stride, unless
/// the edit moves it by less than a teleport, as a client's correction does.
void edit_character(WorldState& world, Index slot, const BodyEdit& edit);

/// Whether a static body has been added or edited since the last step.
bool has_scenery_changed(const WorldState& world);

/// Sets each character's velocity for this step and adds its pushes to the step's forces.
void update_characters(WorldState& world, CharacterStep& step);

}  // namespace tumble::physics
