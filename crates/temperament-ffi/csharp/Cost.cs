// The C# wrapper's side of benches/bindings.sh, which describes the work. Arguments: project, agents.
using System;
using System.Diagnostics;
using Temperament;

internal static class Cost
{
    private static void Main(string[] arguments)
    {
        using (Definitions definitions = Definitions.Load(arguments[0]))
        {
            Measure("C#, bulk calls", definitions, int.Parse(arguments[1]), bulk: true);
            Measure("C#, one call per agent", definitions, int.Parse(arguments[1]), bulk: false);
        }
    }

    private static void Measure(string name, Definitions definitions, int count, bool bulk)
    {
        KeyId danger = definitions.Key("danger"), alertness = definitions.Key("alertness");
        var agents = new AgentId[count];
        var numbers = new float[count];
        var ended = new Ticket[count];
        var times = new double[256];
        int endings = 0;
        ulong checksum = 0;
        using (var crowd = new Crowd(definitions))
        {
            for (int index = 0; index < count; index++) agents[index] = crowd.Spawn("sentry");
            crowd.ActionStarted += command =>
            {
                checksum = unchecked(checksum * 31 + (command.Action.Bits ^ command.Agent.Bits));
                if (command.Ticket.Serial % 2 != 0) return;
                if (bulk) ended[endings++] = command.Ticket;
                else crowd.Finish(command.Ticket, Outcome.Success);
            };
            for (int frame = 0; frame < times.Length; frame++)
            {
                long start = Stopwatch.GetTimestamp();
                for (int index = 0; index < count; index++)
                {
                    numbers[index] = (index * 7 + frame) % 64 / 64f;
                    if (!bulk) crowd.Set(agents[index], danger, numbers[index]);
                }
                if (bulk) crowd.Set(agents, danger, numbers, count);
                crowd.Tick(0.1);
                endings = 0;
                crowd.Dispatch();
                crowd.Finish(ended, endings, Outcome.Success);
                if (bulk) crowd.Numbers(agents, alertness, numbers, count);
                for (int index = 0; index < count; index++)
                {
                    if (!bulk) numbers[index] = crowd.Number(agents[index], alertness);
                    if (numbers[index] > 0.5f) checksum++;
                }
                times[frame] = (Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency;
            }
        }
        Array.Sort(times);
        Console.WriteLine(FormattableString.Invariant($"{name}\t{times[times.Length / 10] / count:F1}\t{checksum}"));
    }
}
