using System;
using System.Diagnostics;
using System.IO;
using System.Text.RegularExpressions;

namespace Tumble.Tests
{
    /// <summary>A real server on the loopback address. TUMBLE_PROGRAM names the program.</summary>
    internal sealed class Server : IDisposable
    {
        private readonly Process _process;
        private readonly string _adminSecret;

        public Server(string scene = "yard", string flags = "")
        {
            string scenes = Path.Combine(AppContext.BaseDirectory, "scenes");
            _process = Start($"serve --port 0 --http-port 0 --log-level error --scenes \"{scenes}\" "
                + $"--scene \"{scenes}/{scene}.json\" {flags}");
            AppDomain.CurrentDomain.ProcessExit += Stop;
            string ready = _process.StandardOutput.ReadLine() ?? throw new IOException("the server did not start");
            Address = "127.0.0.1:" + Regex.Match(ready, "\"port\":(\\d+)").Groups[1];
            _adminSecret = Regex.Match(ready, "\"admin_secret\":\"([^\"]+)").Groups[1].Value;
        }

        public string Address { get; }

        /// <summary>Runs the program, and gives what it prints.</summary>
        public static string Output(string arguments)
        {
            using Process process = Start(arguments);
            return process.StandardOutput.ReadToEnd().Trim();
        }

        public Client Admin(Axes axes = Axes.Tumble) =>
            Client.Connect(Address, new ConnectOptions { AdminSecret = _adminSecret, Name = "Root", Axes = axes });

        /// <summary>A player in the world "main".</summary>
        public Client Play(ConnectOptions? options = null, bool predict = false)
        {
            var client = Client.Connect(Address, options);
            client.Wait(client.JoinAsync("main", new JoinOptions { Predict = predict }));
            return client;
        }

        public void Dispose()
        {
            AppDomain.CurrentDomain.ProcessExit -= Stop;
            _process.Kill();
            _process.WaitForExit();
            _process.Dispose();
        }

        private void Stop(object? sender, EventArgs e) => Dispose();

        private static Process Start(string arguments)
        {
            string program = Environment.GetEnvironmentVariable("TUMBLE_PROGRAM") ?? "tumble";
            var start =
                new ProcessStartInfo(program, arguments) { RedirectStandardOutput = true, UseShellExecute = false };
            // The server takes every TUMBLE_ variable for a setting.
            start.Environment.Remove("TUMBLE_PROGRAM");
            return Process.Start(start)!;
        }
    }
}
