// Runs at the ball in server/scenes/football.json, and kicks it.
using System;
using Tumble;

using var client = Client.Connect(args.Length > 0 ? args[0] : "127.0.0.1:7777", new ConnectOptions
{
    Name = "Ada",
    SimulatedRoundTrip = 0.1, // Pretend that the server is far away.
});
client.MessageReceived += (topic, text) => Console.WriteLine(text);
client.ControlEvent += e => Console.WriteLine($"{e.Name}: {e.Status}");
client.EventConfirmed += e => Console.WriteLine($"{e.Kind}: {e.Status}");
client.Wait(client.JoinAsync("main", new JoinOptions { Predict = true }));

var input = new InputState();
for (int frame = 1; frame <= 240; ++frame)
{
    client.SetInput(input);
    client.Poll(1.0 / 60); // A game has its own frame rate, and calls Poll().
    if (!client.TryGetBody(client.Session.Driven, out Body me) || !client.TryGetBody("ball", out Body ball)) continue;

    Vec3 way = ball.Position - me.Position;
    input = new InputState { Move = way * (5 / way.Length), Pressed = 1, Jump = frame == 150 ? 4 : 0 };
    if (frame % 60 == 0) Console.WriteLine($"{me.Name} is at {me.Position}, predicted: {me.Predicted}");
}
client.Wait(client.CloseAsync());
