package vision_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/vision"
)

var _ = Describe("the vision client", func() {
	env := func(values map[string]string) func(string) string {
		return func(name string) string { return values[name] }
	}
	serve := func(handler http.HandlerFunc) *vision.Client {
		server := httptest.NewServer(handler)
		DeferCleanup(server.Close)
		client := vision.FromEnv(env(map[string]string{"GROQ_API_KEY": "made-up", "CLONEGATE_ENABLE_VISION_CLASSIFICATION": "1", "GROQ_BASE_URL": server.URL}))
		client.Interval = 0
		return client
	}
	answer := func(w http.ResponseWriter, content string) {
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": map[string]string{"content": content}}}})
	}

	It("exists only with both a key and the opt-in", func() {
		Expect(vision.FromEnv(env(map[string]string{"GROQ_API_KEY": "made-up"}))).To(BeNil())
		Expect(vision.FromEnv(env(map[string]string{"CLONEGATE_ENABLE_VISION_CLASSIFICATION": "1"}))).To(BeNil())
	})

	It("sends a chat completion with the picture, and waits as a 429 asks", func(ctx SpecContext) {
		var requests []string
		client := serve(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if requests = append(requests, r.URL.Path+" "+r.Header.Get("Authorization")+" "+string(body)); len(requests) == 1 {
				w.Header().Set("Retry-After", "0.2")
				w.WriteHeader(http.StatusTooManyRequests)
				return
			}
			answer(w, `{"dynamic": [1]}`)
		})
		Expect(client.Dynamic(ctx, []byte("png"), []string{"Shop", "3 left"}, "source")).To(Equal([]int{1}))
		Expect(requests).To(HaveEach(And(HavePrefix("/openai/v1/chat/completions Bearer made-up "), ContainSubstring(`"url":"data:image/png;base64,cG5n"`))))
		Expect(client.Spent).To(BeNumerically(">=", 200*time.Millisecond))
	})

	It("reports an answer that it cannot use", func(ctx SpecContext) {
		for _, content := range []string{"Sure!", `{}`, `{"dynamic": [7]}`} {
			client := serve(func(w http.ResponseWriter, _ *http.Request) { answer(w, content) })
			Expect(client.Dynamic(ctx, nil, []string{"Shop"}, "")).Error().To(MatchError(ContainSubstring("the model")))
		}
	})
})
