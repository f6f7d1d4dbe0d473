using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Tumble.Tests
{
    internal static class Check
    {
        /// <summary>Only a hang takes this long, however loaded the machine is.</summary>
        public static readonly TimeSpan Patience = TimeSpan.FromSeconds(60);

        public static void True(bool condition, string problem = "is false", [CallerLineNumber] int line = 0)
        {
            if (!condition) throw new InvalidOperationException($"line {line}: {problem}");
        }

        public static void Equal<T>(T actual, T expected, [CallerLineNumber] int line = 0) =>
            True(EqualityComparer<T>.Default.Equals(actual, expected), $"{actual} is not {expected}", line);

        public static void Near(double actual, double expected, double within, [CallerLineNumber] int line = 0) =>
            True(Math.Abs(actual - expected) <= within, $"{actual} is not within {within} of {expected}", line);

        public static void Near(Vec3 actual, Vec3 expected, double within, [CallerLineNumber] int line = 0) =>
            True((actual - expected).Length <= within, $"{actual} is not within {within} of {expected}", line);

        public static T Throws<T>(Action action, string words, [CallerLineNumber] int line = 0) where T : Exception
        {
            try
            {
                action();
            }
            catch (T error)
            {
                True(error.Message.Contains(words), $"\"{error.Message}\" lacks \"{words}\"", line);
                return error;
            }
            throw new InvalidOperationException($"line {line}: no {typeof(T).Name} was thrown");
        }

        public static void PollUntil(this Client client, Func<bool> condition, [CallerLineNumber] int line = 0)
        {
            for (var watch = Stopwatch.StartNew(); !condition(); client.Poll(0.005))
            {
                True(watch.Elapsed < Patience, "never came true", line);
            }
        }

        public static CommandResult Run(this Client client, Command command) => client.Wait(client.SendAsync(command));

        /// <summary>Waits for the body to come into view.</summary>
        public static Body See(this Client client, Reference reference)
        {
            Body body = default;
            client.PollUntil(() => client.TryGetBody(reference, out body));
            return body;
        }

        public static ulong Spawn(this Client client, BodyDef body) =>
            client.See(client.Run(new SpawnCommand(body)).Body).Id;
    }
}
