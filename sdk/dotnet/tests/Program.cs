using System;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using System.Threading;

namespace Tumble.Tests
{
    /// <summary>
    /// Runs each public static method of each class named ...Tests, or those whose names hold the argument. With
    /// --api, it prints the package's public API instead.
    /// </summary>
    internal static class Program
    {
        private static int Main(string[] args)
        {
            if (args.Contains("--api"))
            {
                foreach (string line in PublicApi.Lines()) Console.WriteLine(line);
                return 0;
            }
            var tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .Select(method => (Name: $"{method.DeclaringType!.Name}.{method.Name}", Method: method))
                .Where(test => args.Length == 0 || test.Name.Contains(args[0]))
                .ToList();
            int failed = 0;
            foreach ((string name, MethodInfo method) in tests)
            {
                var watch = Stopwatch.StartNew();
                using var watchdog = new Timer(_ => Abandon(name), null, 2 * Check.Patience, Timeout.InfiniteTimeSpan);
                try
                {
                    method.Invoke(null, null);
                    Console.WriteLine($"ok      {name} ({watch.ElapsedMilliseconds} ms)");
                }
                catch (TargetInvocationException error)
                {
                    ++failed;
                    Console.WriteLine($"FAILED  {name}\n{error.InnerException}");
                }
            }
            Console.WriteLine($"{tests.Count - failed} of {tests.Count} tests passed");
            return failed == 0 && tests.Count > 0 ? 0 : 1;
        }

        private static void Abandon(string test)
        {
            Console.WriteLine($"FAILED  {test} hangs");
            Environment.Exit(1);
        }
    }
}
