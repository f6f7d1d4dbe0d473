#pragma once

#include "server/physics/math/rotation.hpp"

// The C library's sine, cosine, arc tangent and exponential differ between platforms in their last bits. The functions
// here use only operations that IEEE 754 rounds exactly, and are accurate to about 1e-12.
namespace tumble::physics {

struct SineCosine {
    double sine;
    double cosine;
};

SineCosine sine_cosine(double angle);
double arc_tangent(double y, double x);
double exponential(double x);

/// The rotation about `turn` by its length in radians.
Quat rotation_by(Vec3 turn);
/// The shortest rotation vector (axis times angle) that gives `rotation`.
Vec3 turn_of(Quat rotation);
/// The shortest rotation that takes one unit vector to another.
Quat rotation_between(Vec3 from, Vec3 to);

inline Quat turned(Quat rotation, Vec3 turn) {
    return turn == Vec3{} ? rotation : normalized(rotation_by(turn) * rotation);
}

/// A symmetric matrix as R diag(values) R^T.
struct Eigensystem {
    Vec3 values;
    Quat rotation;
};

Eigensystem diagonalize(const Mat3& symmetric);

}  // namespace tumble::physics
