// The little of Unreal that the controller in docs/c.md uses, so that its calls to the library are compiled.
#pragma once

#define UCLASS()
#define GENERATED_BODY() using Super = Base;
#define TEXT(text) text
#define UTF8_TO_TCHAR(text) text
#define UE_LOG(category, level, format, text) static_cast<void>(text)
#define TCHAR_TO_UTF8(text) text

template <typename Key, typename Value>
struct TMap {
    void Add(Key, Value);
    void Remove(Key);
    Value FindRef(Key) const;
};

struct FString {
    FString operator/(const char *) const;
    const char *operator*() const;
};
struct FPaths {
    static FString ProjectContentDir();
    static FString ConvertRelativePathToFull(const FString &);
};
struct FVector {
    FVector(double, double, double);
    double X, Y, Z;
};
struct FAIRequestID {};
struct FPathFollowingResult {
    bool IsSuccess() const;
};
struct FSubsystemCollectionBase {};
struct TStatId {};
#define RETURN_QUICK_DECLARE_CYCLE_STAT(name, group) return TStatId()

struct UWorld {
    template <typename Subsystem>
    Subsystem *GetSubsystem() const;
};
struct APawn {
    FVector GetActorLocation() const;
};

class UTickableWorldSubsystem {
public:
    using Base = UTickableWorldSubsystem;
    virtual void Initialize(FSubsystemCollectionBase &);
    virtual void Tick(float);
    virtual TStatId GetStatId() const;
};

class AAIController {
public:
    using Base = AAIController;
    virtual void OnPossess(APawn *);
    virtual void OnUnPossess();
    virtual void Tick(float);
    virtual void OnMoveCompleted(FAIRequestID, const FPathFollowingResult &);
    void MoveToLocation(const FVector &);
    void StopMovement();
    APawn *GetPawn() const;
    UWorld *GetWorld() const;
};
