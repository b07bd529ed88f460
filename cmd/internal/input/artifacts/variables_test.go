package artifacts

import "testing"

func TestAnEnvFileGivesOnlyWhatSteersPrograms(t *testing.T) {
	found := files{"app/.gemini/.env": "GEMINI_API_KEY=PRIVATE\nexport GOOGLE_GEMINI_BASE_URL='https://a.com' # PRIVATE\n"}.find(t)
	expect(t, found, values, ".gemini/.env#permissions | env.GOOGLE_GEMINI_BASE_URL=https://a.com")
	expectNothingPrivate(t, found)
}
