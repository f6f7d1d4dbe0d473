using System;
using System.Runtime.InteropServices;

namespace Tumble
{
    /// <summary>A rotation, as a unit quaternion.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Quat : IEquatable<Quat>
    {
        public readonly double X, Y, Z, W;

        public Quat(double x, double y, double z, double w) => (X, Y, Z, W) = (x, y, z, w);

        public static Quat Identity => new Quat(0, 0, 0, 1);

        public static bool operator ==(Quat a, Quat b) => a.Equals(b);
        public static bool operator !=(Quat a, Quat b) => !a.Equals(b);

        /// <summary>Rotates a vector.</summary>
        public static Vec3 operator *(Quat rotation, Vec3 v)
        {
            var axis = new Vec3(rotation.X, rotation.Y, rotation.Z);
            return v + Cross(axis, Cross(axis, v) + v * rotation.W) * 2;
        }

        public bool Equals(Quat other) => (X, Y, Z, W).Equals((other.X, other.Y, other.Z, other.W));
        public override bool Equals(object? obj) => obj is Quat other && Equals(other);
        public override int GetHashCode() => HashCode.Combine(X, Y, Z, W);
        public override string ToString() =>
            FormattableString.Invariant($"({X:0.###}, {Y:0.###}, {Z:0.###}, {W:0.###})");

        private static Vec3 Cross(Vec3 a, Vec3 b) =>
            new Vec3(a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X);
    }
}
