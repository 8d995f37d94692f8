// The gatehouse scene from C#. Its argument is the path of trees/gatehouse.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;
using Temperament;

internal sealed class Gatehouse
{
    private const int FramesPerAction = 6;
    private static readonly EntityId Stranger = new EntityId(100);

    private readonly Definitions definitions;
    private readonly AgentId[] guards;
    // Each running action, and the frame in which it ends.
    private readonly List<KeyValuePair<Ticket, int>> running = new List<KeyValuePair<Ticket, int>>();
    private Crowd crowd;
    private int frame;

    private static void Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        Console.OutputEncoding = new UTF8Encoding(false);
        using (Definitions definitions = Definitions.Load(arguments[0]))
        {
            var game = new Gatehouse(definitions);
            while (game.frame < 48) game.PlayFrame();
            game.crowd.Dispose();
        }
    }

    private Gatehouse(Definitions definitions)
    {
        this.definitions = definitions;
        Use(new Crowd(definitions, seed: 7));
        crowd.AddEntity(Stranger, "stranger");
        guards = new[] { crowd.Spawn("veteran"), crowd.Spawn("recruit") };
        foreach (AgentId guard in guards)
        {
            crowd.SetPosition(guard, new Position(0, 0));
            crowd.Set(guard, definitions.Key("winch"), new Position(6, 2));
            crowd.SetGameRoutes(guard, true);
            crowd.WatchEmotions(guard, 0.3f);
        }
    }

    private void Use(Crowd next)
    {
        crowd?.Dispose();
        crowd = next;
        crowd.ActionStarted += command =>
        {
            Print(command.Agent, "start " + Describe(command));
            running.Add(new KeyValuePair<Ticket, int>(command.Ticket, frame + FramesPerAction));
        };
        crowd.ActionStopped += command =>
        {
            Print(command.Agent, $"stop {Describe(command)} {command.Reason.ToString().ToLowerInvariant()}");
            running.RemoveAll(run => run.Key == command.Ticket);
        };
        crowd.ActionUpdated += command => Print(command.Agent, "update " + Describe(command));
        crowd.InstantAction += command => Print(command.Agent, "do " + Describe(command));
        crowd.TacticBegan += command => Print(command.Agent, "tactic " + definitions.NameOf(command.Tactic));
        crowd.ValueChanged += notice =>
            Print(notice.Agent, $"feels {definitions.NameOf(notice.Key)} {notice.PreviousValue:F2} to {notice.Value:F2}");
        crowd.RouteRequested += request =>
        {
            Print(request.Agent, $"asks the way to {request.To.X},{request.To.Y}");
            // This game's navmesh goes round one corner.
            crowd.AnswerRoute(request, 8, new[] { request.From, new Position(request.To.X, request.From.Y), request.To }, 3);
        };
    }

    private void PlayFrame()
    {
        frame++;
        crowd.Advance(0.25);
        foreach (KeyValuePair<Ticket, int> run in running)
            if (run.Value == frame) crowd.Finish(run.Key, Outcome.Success);
        running.RemoveAll(run => run.Value == frame);
        foreach (AgentId guard in guards)
        {
            if (frame == 4) crowd.Notify(guard, definitions.Event("spotted"), Stranger);
            if (frame == 12) crowd.Notify(guard, definitions.Event("threatened"), null, 0.8f);
            if (frame == 16) Print(guard, $"shakes {crowd.Number(guard, definitions.Key("hand_shake")):F3}");
        }
        if (frame == 44) crowd.Remove(guards[1]);
        crowd.Think();
        crowd.Dispatch();
        // Halfway, the game is saved and loaded, which changes nothing that follows.
        if (frame == 24) Use(Crowd.Load(definitions, crowd.Save()));
    }

    private void Print(AgentId agent, string what) => Console.Write($"{frame} {(agent == guards[0] ? "ada" : "bo")} {what}\n");

    private string Describe(Command command)
    {
        var text = new StringBuilder(definitions.NameOf(command.Action));
        foreach (Argument argument in command.Arguments)
        {
            Value value = argument.Value;
            if (value.Kind == ValueKind.Number) text.Append($" {argument.Name}={value.Number:F2}");
            if (value.Kind == ValueKind.Text) text.Append($" {argument.Name}={value.Text}");
            if (value.Kind == ValueKind.Entity) text.Append($" {argument.Name}=#{value.Entity.Bits}");
        }
        foreach (Position point in command.Route) text.Append($" >{point.X},{point.Y}");
        return text.ToString();
    }
}
