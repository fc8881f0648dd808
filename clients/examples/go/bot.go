// A Scopa bot that knows none of the rules and remembers nothing: every turn comes with its legal moves.
//
//	SCOPA_SERVER=127.0.0.1:50051 ./bot NAME    registers NAME, unless SCOPA_TOKEN is set
package main

import (
	"context"
	"io"
	"log"
	"math/rand"
	"os"
	"time"

	pb "example.com/bot/scopa/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

// Your strategy goes here. This one takes as many cards as it can.
func choose(view *pb.View) *pb.Move {
	best := view.LegalMoves[0]
	for _, move := range view.LegalMoves {
		if len(move.Captures) > len(best.Captures) {
			best = move
		}
	}
	return best
}

// What to send for one update, or nil. Kinds of update that this bot does not know are ignored.
func answer(update *pb.Update) *pb.Command {
	id, view := update.GetEvent().GetMatchId(), update.GetEvent().GetTurnStarted().GetView()
	if snapshot := update.GetSnapshot(); snapshot != nil {
		id, view = snapshot.Match.Id, snapshot.View
	}
	if update.GetSnapshot().GetInvited() {
		return &pb.Command{Kind: &pb.Command_JoinMatch{JoinMatch: &pb.JoinMatchRequest{MatchId: id}}}
	}
	if len(view.GetLegalMoves()) > 0 {
		move := &pb.MakeMoveRequest{MatchId: id, Turn: view.Turn, Move: choose(view)}
		return &pb.Command{Kind: &pb.Command_MakeMove{MakeMove: move}}
	}
	if ended := update.GetEvent().GetMatchEnded(); ended != nil {
		log.Println(id, "ended", ended.Outcome.Totals)
	}
	return nil
}

// Plays until the stream breaks. A new stream starts with a snapshot of each unfinished match,
// so there is nothing to resend: the snapshot shows any turn that still needs a move.
func play(token string) error {
	connection := dial() // a new one each time, because the last may have died unnoticed
	defer connection.Close()
	patience := 10 * time.Second
	watchdog := time.AfterFunc(patience, func() { connection.Close() })
	defer watchdog.Stop()

	ctx := metadata.AppendToOutgoingContext(context.Background(), "authorization", "Bearer "+token)
	stream, err := pb.NewGameServiceClient(connection).Play(ctx)
	if err != nil {
		return err
	}
	// The server waits for a first request, and this one plays any rules. When a Send fails, Recv says why.
	stream.Send(&pb.PlayRequest{AllRules: true})
	for {
		response, err := stream.Recv()
		if err != nil {
			return err
		}
		if heartbeat := response.Heartbeat; heartbeat != nil {
			patience = 3 * time.Duration(heartbeat.IntervalMs) * time.Millisecond
		}
		watchdog.Reset(patience)

		for _, reply := range response.Replies {
			if reply.Error != nil {
				log.Println(reply.MatchId, reply.Error.Message)
			}
		}
		request := &pb.PlayRequest{}
		for _, update := range response.Updates {
			if command := answer(update); command != nil {
				request.Commands = append(request.Commands, command)
			}
		}
		if len(request.Commands) > 0 {
			stream.Send(request)
		}
	}
}

func dial() *grpc.ClientConn {
	connection, err := grpc.Dial(os.Getenv("SCOPA_SERVER"), grpc.WithInsecure())
	if err != nil {
		log.Fatalln("error:", err)
	}
	return connection
}

func register(name string) string {
	connection := dial()
	defer connection.Close()
	player, err := pb.NewGameServiceClient(connection).Register(context.Background(), &pb.RegisterRequest{Name: name})
	if err != nil {
		log.Fatalln("error:", status.Convert(err).Message())
	}
	log.Printf("To be %s again, set SCOPA_TOKEN=%s", name, player.Token)
	return player.Token
}

func main() {
	token := os.Getenv("SCOPA_TOKEN")
	if os.Getenv("SCOPA_SERVER") == "" || token == "" && len(os.Args) != 2 {
		log.Fatalln("error: set SCOPA_SERVER to HOST:PORT, and set SCOPA_TOKEN or give a name to register")
	} else if token == "" {
		token = register(os.Args[1])
	}
	jitter := rand.New(rand.NewSource(time.Now().UnixNano()))
	for delay := 100; ; {
		opened := time.Now()
		err := play(token)
		if time.Since(opened) > 2*time.Second { // the stream lasted, so reset the backoff
			delay = 100
		}
		switch status.Code(err) {
		case codes.Unavailable, codes.Canceled, codes.Internal, codes.ResourceExhausted:
		default:
			if err != io.EOF {
				log.Fatalln("error:", status.Convert(err).Message())
			}
		}
		log.Println("reconnecting:", status.Convert(err).Message())
		time.Sleep(time.Duration(delay/2+jitter.Intn(delay/2)) * time.Millisecond)
		if delay < 1600 {
			delay *= 2
		}
	}
}
